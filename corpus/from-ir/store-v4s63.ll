; RUN: llc -mtriple=amdgcn -verify-machineinstrs -global-isel -stop-after=legalizer %s -o -
define void @f(<2 x i48> noundef %a0, ptr addrspace(3) noundef %a1) {
  store <2 x i48> %a0, ptr addrspace(3) %a1, align 8
  ret void
}
