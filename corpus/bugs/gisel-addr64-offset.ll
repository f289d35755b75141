; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti -O3 -global-isel %s -o -
define amdgpu_kernel void @f(ptr addrspace(1) %v0, i64 %v1, i32 %v2) {
  %v3 = getelementptr i8, ptr addrspace(1) %v0, i64 %v1
  store i32 %v2, ptr addrspace(1) %v3
  ret void
}
