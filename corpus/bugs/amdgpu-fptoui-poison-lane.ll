; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 -O3 %s -o -
define <16 x i8> @f(<16 x float> %v0) {
  %v1 = fptoui <16 x float> %v0 to <16 x i8>
  ret <16 x i8> %v1
}
