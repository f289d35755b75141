; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx90a -O1 %s -o -
define <3 x i64> @f(<3 x i48> %v0, <3 x i48> %v1) {
  %v2 = sub <3 x i48> <i48 68719493120, i48 68719493120, i48 68719493120>, %v0
  %v3 = zext <3 x i48> %v1 to <3 x i64>
  %v4 = zext <3 x i48> %v2 to <3 x i64>
  %v5 = add <3 x i64> %v3, %v4
  ret <3 x i64> %v5
}
