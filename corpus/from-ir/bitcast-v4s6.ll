; RUN: llc -mtriple=aarch64 -verify-machineinstrs -global-isel %s -o -
define <4 x i6> @f(<3 x i8> noundef %a0) {
  %v0 = bitcast <3 x i8> %a0 to <4 x i6>
  ret <4 x i6> %v0
}
