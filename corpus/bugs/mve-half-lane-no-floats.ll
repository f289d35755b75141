; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve -O0 %s -o -
define <2 x half> @f(half %v0) {
  %v1 = insertelement <2 x half> poison, half %v0, i8 0
  ret <2 x half> %v1
}
