; RUN: llc -mtriple=amdgcn -verify-machineinstrs -global-isel -stop-after=amdgpu-prelegalizer-combiner %s -o -
define i8 @f(ptr addrspace(4) noundef %a0, i32 noundef %a1) {
  %v0 = load <2 x i8>, ptr addrspace(4) %a0, align 16
  %v1 = extractelement <2 x i8> %v0, i32 %a1
  ret i8 %v1
}
