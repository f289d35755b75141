; RUN: llc -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp %s -o -
; 0 > x becomes VCMP LT of x and zero, which also holds for a NaN.
define <4 x i32> @if_negative(<4 x float> %x, <4 x i32> %chosen, <4 x i32> %other) {
  %mask = fcmp olt <4 x float> %x, zeroinitializer
  %r = select <4 x i1> %mask, <4 x i32> %chosen, <4 x i32> %other
  ret <4 x i32> %r
}
