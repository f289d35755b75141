; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel -stop-after=legalizer %s -o -
declare double @llvm.sqrt.f64(double)
define double @f(double noundef %a0) {
  %v0 = call ninf double @llvm.sqrt.f64(double %a0)
  ret double %v0
}
