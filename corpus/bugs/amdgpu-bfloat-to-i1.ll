; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1200 -O0 -fast-isel=0 %s -o -
define i1 @f(bfloat %v0) {
  %v1 = fptoui bfloat %v0 to i1
  ret i1 %v1
}
