; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp -float-abi=hard -O3 %s -o -
define <2 x i24> @f(i8 %v0, ptr %v1) {
  %v2 = call <2 x i1> @llvm.get.active.lane.mask.v2i1.i8(i8 0, i8 %v0)
  %v3 = call <2 x i24> @llvm.masked.load.v2i24.p0(ptr %v1, i32 1, <2 x i1> %v2, <2 x i24> poison)
  ret <2 x i24> %v3
}
declare <2 x i1> @llvm.get.active.lane.mask.v2i1.i8(i8, i8)
declare <2 x i24> @llvm.masked.load.v2i24.p0(ptr, i32, <2 x i1>, <2 x i24>)
