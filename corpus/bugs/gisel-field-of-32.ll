; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 -O2 -global-isel -global-isel-abort=0 %s -o -
define i64 @f(i64 %v0) {
  %v1 = shl i64 %v0, 1
  %v2 = lshr i64 %v1, 32
  ret i64 %v2
}
