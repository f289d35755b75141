; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti -O2 %s -o -
define float @f(ptr addrspace(6) %v0) {
  %v1 = load float, ptr addrspace(6) %v0, align 4
  ret float %v1
}
