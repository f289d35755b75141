; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx90a %s -o -
define fp128 @f(i72 %v0) {
  %v1 = uitofp i72 %v0 to fp128
  ret fp128 %v1
}
