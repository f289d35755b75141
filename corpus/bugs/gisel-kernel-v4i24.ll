; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1200 -global-isel %s -o -
define amdgpu_kernel void @f(<4 x i24> %v0, ptr addrspace(1) %v1) {
  store <4 x i24> %v0, ptr addrspace(1) %v1
  ret void 
}
