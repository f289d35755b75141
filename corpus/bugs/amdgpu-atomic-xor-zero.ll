; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1200 -O2 %s -o -
define i8 @f(ptr addrspace(1) %v0) {
  %v1 = atomicrmw xor ptr addrspace(1) %v0, i8 0 release
  ret i8 %v1
}
