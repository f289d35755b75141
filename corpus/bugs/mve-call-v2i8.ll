; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve,+fullfp16 -float-abi=hard %s -o -
define <2 x i8> @f(<2 x i8> %v0, <2 x i8> %v1) {
  %v2 = insertvalue [2 x <2 x i8>] zeroinitializer, <2 x i8> %v0, 0
  %v3 = icmp sgt <2 x i8> %v1, zeroinitializer
  %v4 = call {i8, <2 x i8>} @g1(<2 x i1> %v3, [2 x <2 x i8>] %v2)
  ret <2 x i8> <i8 1, i8 1>
}
declare {i8, <2 x i8>} @g1(<2 x i1>, [2 x <2 x i8>])
