; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1030 -O2 -global-isel -global-isel-abort=0 %s -o -
define void @f(ptr addrspace(3) %v0, <4 x i24> %v1) {
  store <4 x i24> %v1, ptr addrspace(3) %v0
  ret void
}
