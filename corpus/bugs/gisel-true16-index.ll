; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1150 -O2 -global-isel -global-isel-abort=0 %s -o -
define amdgpu_kernel void @f(<4 x i32> %v0, i32 %v1, ptr addrspace(1) %v2) {
  %v3 = extractelement <4 x i32> %v0, i32 %v1
  store i32 %v3, ptr addrspace(1) %v2
  ret void
}
