; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=fiji -O3 %s -o -
define <1 x i64> @f(<1 x i32> %v0, <1 x i32> %v1) {
  %v2 = or <1 x i32> %v0, %v1
  %v3 = zext <1 x i32> %v2 to <1 x i64>
  ret <1 x i64> %v3
}
