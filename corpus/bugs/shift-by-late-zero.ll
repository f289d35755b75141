; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+dsp -float-abi=soft -O2 %s -o -
define <2 x i64> @f(<2 x i64> %v0, <2 x i64> %v1) {
  %v2 = shl <2 x i64> %v0, <i64 63, i64 63>
  %v3 = ashr <2 x i64> %v1, %v2
  ret <2 x i64> %v3
}
