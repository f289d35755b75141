; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -O1 %s -o -
define i16 @f(i8 %v0) {
  %v1 = sext i8 %v0 to i16
  %v2 = add i16 -1, 0
  %v3 = sdiv i16 %v1, %v2
  ret i16 %v3
}
