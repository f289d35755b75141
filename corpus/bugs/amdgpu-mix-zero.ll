; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1200 -O2 %s -o -
define half @f(float %v0, float %v1) {
  %v2 = fmul float %v0, %v1
  %v3 = fptrunc float %v2 to half
  ret half %v3
}
