; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti -O1 %s -o -
define void @f(ptr addrspace(1) %p) {
  store <8 x i12> <i12 128, i12 128, i12 128, i12 128, i12 128, i12 128, i12 128, i12 128>, ptr addrspace(1) %p, align 4
  ret void
}
