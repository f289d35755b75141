; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1200 -O1 %s -o -
define amdgpu_kernel void @f(ptr addrspace(1) noundef %v0, i1 %v1) {
b0:
  br label %b1
b1:
  %v2 = phi <6 x i24> [<i24 12, i24 12, i24 12, i24 12, i24 12, i24 12>, %b0], [%v3, %b1]
  %v3 = mul <6 x i24> %v2, <i24 1, i24 1, i24 1, i24 1, i24 1, i24 1>
  br i1 %v1, label %b1, label %b2
b2:
  store <6 x i24> %v3, ptr addrspace(1) %v0
  ret void
}
