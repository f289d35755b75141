; RUN: llc -mtriple=aarch64-linux-gnu -mattr=+strict-align -O2 -global-isel -global-isel-abort=0 %s -o -
define <8 x i6> @f(<6 x i8> %v0) {
  %v1 = bitcast <6 x i8> %v0 to <8 x i6>
  ret <8 x i6> %v1
}
