; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -O1 -global-isel -global-isel-abort=0 %s -o -
define float @f(float %v0, float %v1) {
  %v2 = fneg nnan ninf float %v0
  %v3 = call float @llvm.minimum.f32(float %v2, float %v1)
  ret float %v3
}
declare float @llvm.minimum.f32(float, float)
