; RUN: llc -mtriple=aarch64 -mattr=+bf16 %s -o -
; Each integer is rounded to a single, and then again to a bfloat.
define <4 x bfloat> @convert(<4 x i32> %n) {
  %r = sitofp <4 x i32> %n to <4 x bfloat>
  ret <4 x bfloat> %r
}
