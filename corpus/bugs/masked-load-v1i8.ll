; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp,+fp64 -float-abi=hard %s -o -
define <1 x i8> @f(<1 x i1> %v0, ptr %v1) {
  %v2 = call <1 x i8> @llvm.masked.load.v1i8.p0(ptr %v1, i32 2, <1 x i1> %v0, <1 x i8> zeroinitializer)
  ret <1 x i8> %v2
}
