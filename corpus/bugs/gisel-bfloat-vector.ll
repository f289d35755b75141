; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 -O0 -global-isel -global-isel-abort=0 %s -o -
define <4 x bfloat> @f(<4 x bfloat> %v0) {
  ret <4 x bfloat> %v0
}
