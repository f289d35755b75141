; RUN: llc -mtriple=x86_64 -global-isel %s -o -
define i32 @f(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i16 signext %x) {
  %r = sext i16 %x to i32
  ret i32 %r
}
