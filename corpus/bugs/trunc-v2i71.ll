; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti -O1 %s -o -
define <2 x i71> @f(<2 x i128> %v0) {
  %v1 = trunc <2 x i128> %v0 to <2 x i71>
  ret <2 x i71> %v1
}
