; RUN: llc -mtriple=aarch64 %s -o -
define bfloat @f(double %v0) {
  %v1 = fptrunc double %v0 to bfloat
  ret bfloat %v1
}
