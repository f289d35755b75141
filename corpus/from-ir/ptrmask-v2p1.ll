; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel %s -o -
declare <2 x ptr addrspace(1)> @llvm.ptrmask.v2p1.v2i64(<2 x ptr addrspace(1)>, <2 x i64>)
define <2 x ptr addrspace(1)> @f(<2 x ptr addrspace(1)> noundef %a0, <2 x i64> noundef %a1) {
  %v0 = call <2 x ptr addrspace(1)> @llvm.ptrmask.v2p1.v2i64(<2 x ptr addrspace(1)> %a0, <2 x i64> %a1)
  ret <2 x ptr addrspace(1)> %v0
}
