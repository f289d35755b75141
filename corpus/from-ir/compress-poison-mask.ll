; RUN: llc -mtriple=aarch64 -verify-machineinstrs -global-isel -stop-after=legalizer %s -o -
declare <2 x i8> @llvm.experimental.vector.compress.v2i8(<2 x i8>, <2 x i1>, <2 x i8>)
define <2 x i8> @f(<2 x i8> noundef %a0, <2 x i1> noundef %a1) {
  %v0 = call <2 x i8> @llvm.experimental.vector.compress.v2i8(<2 x i8> %a0, <2 x i1> %a1, <2 x i8> %a0)
  ret <2 x i8> %v0
}
