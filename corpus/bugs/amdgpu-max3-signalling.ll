; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
declare float @llvm.maxnum.f32(float, float)
define float @f(float noundef %x, float noundef %y, float noundef %z) {
  %inner = call float @llvm.maxnum.f32(float %x, float %y)
  %r = call float @llvm.maxnum.f32(float %z, float %inner)
  ret float %r
}
