; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti -O2 %s -o -
define float @f(float %v0) {
  %v1 = fcmp ule float %v0, 0x0000000000000000
  %v2 = fneg float %v0
  %v3 = select i1 %v1, float %v2, float 0x0000000000000000
  ret float %v3
}
