; RUN: llc -mtriple=aarch64 -fast-isel %s -o -
define signext i8 @f(i1* %p) {
  %x = load i1, i1* %p
  %r = sext i1 %x to i8
  ret i8 %r
}
