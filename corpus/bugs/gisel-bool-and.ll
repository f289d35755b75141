; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1150 -global-isel %s -o -
define i1 @f(i32 inreg %v0, i1 %v1) {
  %v2 = icmp slt i32 %v0, 31
  %v3 = select i1 %v1, i1 %v2, i1 false
  ret i1 %v3
}
