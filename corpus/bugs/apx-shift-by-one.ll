; RUN: llc -mtriple=x86_64 -mattr=+ndd %s -o -
define i8 @f(i8 %a, i8 %b, i8 %c, i8 %x) {
  %r = lshr i8 %x, 1
  ret i8 %r
}
