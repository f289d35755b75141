; RUN: llc -mtriple=amdgcn -verify-machineinstrs -global-isel %s -o -
define <2 x i24> @f(ptr addrspace(4) noundef %a0) {
  %v0 = load <2 x i24>, ptr addrspace(4) %a0, align 32
  ret <2 x i24> %v0
}
