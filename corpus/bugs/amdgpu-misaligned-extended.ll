; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1150 %s -o -
define i128 @f(ptr addrspace(1) noundef %v0) {
  %v1 = load i64, ptr addrspace(1) %v0, align 1
  %v2 = zext i64 %v1 to i128
  ret i128 %v2
}
