; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -O3 -global-isel -global-isel-abort=0 %s -o -
define amdgpu_kernel void @f(<2 x half> %v0, ptr addrspace(1) %v1) {
  %v2 = call half @llvm.vector.reduce.fmin.v2f16(<2 x half> %v0)
  store half %v2, ptr addrspace(1) %v1
  ret void
}
declare half @llvm.vector.reduce.fmin.v2f16(<2 x half>)
