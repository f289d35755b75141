; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx90a -O3 -global-isel -global-isel-abort=0 %s -o -
define i128 @f(i64 %v0, i64 %v1) {
  %v2 = zext i64 %v1 to i128
  %v3 = zext i64 %v0 to i128
  %v4 = mul i128 %v2, %v3
  ret i128 %v4
}
