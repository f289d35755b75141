; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel %s -o -
declare <2 x half> @llvm.powi.v2f16.i16(<2 x half>, i16)
define <2 x half> @f(<2 x half> noundef %a0, i16 noundef %a1) {
  %v0 = call <2 x half> @llvm.powi.v2f16.i16(<2 x half> %a0, i16 %a1)
  ret <2 x half> %v0
}
