; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
define i32 @f(i32 noundef %x, i32 noundef %y) {
  %n = lshr i32 %x, 8
  %d = lshr i32 %y, 8
  %r = udiv i32 %n, %d
  ret i32 %r
}
