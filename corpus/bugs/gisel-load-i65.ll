; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti -global-isel %s -o -
define i65 @f(ptr addrspace(3) %v0) {
  %v1 = load i65, ptr addrspace(3) %v0, align 4
  ret i65 %v1
}
