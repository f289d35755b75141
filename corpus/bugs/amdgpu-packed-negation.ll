; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx90a -O2 %s -o -
define <2 x float> @f(<2 x float> %v0) {
  %v1 = fneg <2 x float> %v0
  ret <2 x float> %v1
}
