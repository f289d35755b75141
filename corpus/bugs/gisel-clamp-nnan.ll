; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti -global-isel %s -o -
define float @f(float %v0) {
  %v1 = call nnan float @llvm.maxnum.f32(float %v0, float 0x0000000000000000)
  %v2 = call float @llvm.minnum.f32(float %v1, float 0x3FF0000000000000)
  ret float %v2
}
