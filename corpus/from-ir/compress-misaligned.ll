; RUN: llc -mtriple=aarch64 -verify-machineinstrs -global-isel -stop-after=legalizer %s -o -
declare <2 x i24> @llvm.experimental.vector.compress.v2i24(<2 x i24>, <2 x i1>, <2 x i24>)
define <2 x i24> @f(<2 x i24> noundef %a0, <2 x i1> noundef %a1, <2 x i24> noundef %a2) {
  %v0 = call <2 x i24> @llvm.experimental.vector.compress.v2i24(<2 x i24> %a0, <2 x i1> %a1, <2 x i24> %a2)
  ret <2 x i24> %v0
}
