; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti -O2 -global-isel -global-isel-abort=0 %s -o -
define ptr addrspace(1) @f(i8 %v0, ptr addrspace(1) %v1) {
  %v2 = add i8 %v0, 22
  %v3 = getelementptr inbounds [3 x i32], ptr addrspace(1) %v1, i8 %v2
  ret ptr addrspace(1) %v3
}
