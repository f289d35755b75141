; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=fiji -O3 %s -o -
define amdgpu_ps void @f(<16 x i8> inreg %v0, <16 x i8> inreg %v1, ptr addrspace(1) %v2) nounwind "frame-pointer"="all" {
  %v3 = sub <16 x i8> %v0, %v1
  store <16 x i8> %v3, ptr addrspace(1) %v2
  ret void
}
