; RUN: llc -mtriple=aarch64-linux-gnu -mattr=+fullfp16,+bf16,+dotprod,+lse -O0 -global-isel -global-isel-abort=0 %s -o -
define <8 x bfloat> @f(<8 x bfloat> %v0, <8 x bfloat> %v1) {
  %v2 = fcmp nnan ninf ult <8 x bfloat> %v0, %v1
  %v3 = select <8 x i1> %v2, <8 x bfloat> %v0, <8 x bfloat> %v1
  ret <8 x bfloat> %v3
}
