; RUN: llc -mtriple=x86_64-linux-gnu -global-isel %s -o -
define i128 @f(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i128 %wide) {
  ret i128 %wide
}
