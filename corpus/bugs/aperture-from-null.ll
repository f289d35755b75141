; RUN: llc -global-isel -mtriple=amdgcn-amd-amdhsa -mcpu=fiji -stop-after=legalizer %s -o -
define ptr @f(ptr addrspace(3) %p) {
  %flat = addrspacecast ptr addrspace(3) %p to ptr
  ret ptr %flat
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
