; RUN: llc -mtriple=aarch64 -verify-machineinstrs -global-isel -stop-after=legalizer %s -o -
declare <2 x half> @llvm.copysign.v2f16(<2 x half>, <2 x half>)
define <2 x half> @f(<2 x half> noundef %a0, <2 x half> noundef %a1) {
  %v0 = call <2 x half> @llvm.copysign.v2f16(<2 x half> %a0, <2 x half> %a1)
  ret <2 x half> %v0
}
