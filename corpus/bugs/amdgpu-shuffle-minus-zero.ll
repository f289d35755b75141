; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx90a -O2 %s -o -
define <8 x half> @f(<8 x half> %v0) {
  %v1 = shufflevector <8 x half> %v0, <8 x half> <half 0xH8000, half 0xH8000, half 0xH8000, half 0xH8000, half 0xH8000, half 0xH8000, half 0xH8000, half 0xH8000>, <8 x i32> <i32 0, i32 8, i32 2, i32 10, i32 4, i32 12, i32 6, i32 14>
  ret <8 x half> %v1
}
