; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx90a -O0 -fast-isel=0 %s -o -
define i8 @f(i8 %v0, i8 %v1, i1 %v2) {
  %v3 = udiv i8 %v1, %v0
  %v4 = urem i8 %v1, %v0
  %v5 = select i1 %v2, i8 %v3, i8 %v4
  ret i8 %v5
}
