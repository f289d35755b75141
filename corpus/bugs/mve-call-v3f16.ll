; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp -float-abi=hard -O3 %s -o -
define i8 @f(<3 x half> %v0, i8 %v1, i8 %v2) {
  %v3 = insertvalue [2 x <3 x half>] zeroinitializer, <3 x half> %v0, 0
  %v4 = call {<3 x i8>, <3 x half>} @g1(i8 signext %v1, [2 x <3 x half>] %v3)
  ret i8 %v2
}
declare {<3 x i8>, <3 x half>} @g1(i8 signext, [2 x <3 x half>])
