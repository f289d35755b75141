; RUN: llc -mtriple=aarch64 %s -o -
define double @f(double %x) {
  %c = fcmp ogt double %x, 1.0
  %r = select i1 %c, double %x, double 1.0
  ret double %r
}
