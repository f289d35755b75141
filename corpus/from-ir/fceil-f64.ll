; RUN: llc -mtriple=amdgcn -mcpu=tahiti -global-isel %s -o -
declare double @llvm.ceil.f64(double)
define double @f(double noundef %a0) {
  %v0 = call double @llvm.ceil.f64(double %a0)
  ret double %v0
}
