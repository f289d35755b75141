; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx90a -O0 -fast-isel=0 %s -o -
define i16 @f(ptr addrspace(1) %v0) {
  %v1 = load i16, ptr addrspace(1) %v0, align 1
  ret i16 %v1
}
