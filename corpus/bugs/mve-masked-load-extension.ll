; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve,+fullfp16 -O1 %s -o -
define <4 x i8> @f(ptr %v0, <4 x i8> %v1) {
  %v2 = icmp sgt <4 x i8> %v1, zeroinitializer
  %v3 = call <4 x i8> @llvm.masked.load.v4i8.p0(ptr %v0, i32 1, <4 x i1> %v2, <4 x i8> %v1)
  %v4 = call {<4 x i8>, <4 x i1>} @llvm.umul.with.overflow.v4i8(<4 x i8> %v1, <4 x i8> %v3)
  %v5 = extractvalue {<4 x i8>, <4 x i1>} %v4, 1
  %v6 = sext <4 x i1> %v5 to <4 x i8>
  ret <4 x i8> %v6
}
declare <4 x i8> @llvm.masked.load.v4i8.p0(ptr, i32, <4 x i1>, <4 x i8>)
declare {<4 x i8>, <4 x i1>} @llvm.umul.with.overflow.v4i8(<4 x i8>, <4 x i8>)
