; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1150 %s -o -
define amdgpu_kernel void @f(ptr addrspace(1) %v0, <2 x i16> %v1) {
  %v2 = trunc <2 x i16> %v1 to <2 x i1>
  store <2 x i1> %v2, ptr addrspace(1) %v0
  ret void
}
