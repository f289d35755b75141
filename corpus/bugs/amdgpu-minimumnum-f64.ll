; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1200 -O2 %s -o -
define amdgpu_ps void @f(double %v0, double %v1, ptr addrspace(1) inreg %v2) {
  %v3 = call double @llvm.minimumnum.f64(double %v0, double %v1)
  store double %v3, ptr addrspace(1) %v2
  ret void
}
declare double @llvm.minimumnum.f64(double, double)
