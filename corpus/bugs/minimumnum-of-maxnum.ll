; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp,+fp64 -float-abi=hard -O3 %s -o -
define double @f(double %v0, double %v1, double %v2) {
  %v3 = fmul nnan ninf double %v0, %v2
  %v4 = call double @llvm.maxnum.f64(double %v3, double %v1)
  %v5 = call double @llvm.minimumnum.f64(double %v0, double %v4)
  ret double %v5
}
declare double @llvm.maxnum.f64(double, double)
declare double @llvm.minimumnum.f64(double, double)
