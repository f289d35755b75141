; RUN: llc -mtriple=aarch64 -fast-isel %s -o -
define i64 @f(i8 signext %x) {
  %r = sext i8 %x to i64
  ret i64 %r
}
