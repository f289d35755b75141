; RUN: llc -mtriple=aarch64 %s -o -
; A tie is broken by the last bit of an operand, not by that of the result.
define <8 x bfloat> @difference(<8 x bfloat> %a, <8 x bfloat> %b) {
  %r = fsub <8 x bfloat> %a, %b
  ret <8 x bfloat> %r
}
