; RUN: llc -mtriple=aarch64 -global-isel %s -o -
define double @f(double %x) {
  %negative = fcmp olt double %x, 0.0
  %r = select i1 %negative, double 0.0, double %x
  ret double %r
}
