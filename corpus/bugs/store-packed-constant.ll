; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti -O1 %s -o -
define <4 x i16> @f(<4 x i16> %v0, ptr addrspace(1) %v1) {
  %v2 = call <8 x i12> @llvm.sshl.sat.v8i12(<8 x i12> <i12 2, i12 2, i12 2, i12 2, i12 2, i12 2, i12 2, i12 2>, <8 x i12> <i12 6, i12 6, i12 6, i12 6, i12 6, i12 6, i12 6, i12 6>)
  store <8 x i12> %v2, ptr addrspace(1) %v1, align 4
  ret <4 x i16> %v0
}
declare <8 x i12> @llvm.sshl.sat.v8i12(<8 x i12>, <8 x i12>)
