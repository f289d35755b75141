; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -O1 %s -o -
define float @f(bfloat %v0, float %v1) {
  %v2 = fpext bfloat %v0 to float
  %v3 = call float @llvm.maximumnum.f32(float %v1, float %v2)
  ret float %v3
}
declare float @llvm.maximumnum.f32(float, float)
