; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1030 -O2 %s -o -
define float @f(float %v0, i8 %v1) {
  %v2 = call float @llvm.ldexp.f32.i8(float %v0, i8 %v1)
  ret float %v2
}
declare float @llvm.ldexp.f32.i8(float, i8)
