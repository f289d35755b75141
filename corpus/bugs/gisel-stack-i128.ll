; RUN: llc -mtriple=x86_64 -global-isel %s -o -
define i128 @f(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i128 %x) {
  ret i128 %x
}
