; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -O2 -global-isel -global-isel-abort=0 %s -o -
define <2 x float> @f(<2 x half> %v0, <2 x float> %v1, <2 x float> %v2) {
  %v3 = fpext <2 x half> %v0 to <2 x float>
  %v4 = call <2 x float> @llvm.fma.v2f32(<2 x float> %v1, <2 x float> %v3, <2 x float> %v2)
  ret <2 x float> %v4
}
declare <2 x float> @llvm.fma.v2f32(<2 x float>, <2 x float>, <2 x float>)
