; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
define i32 @unsigned(i32 noundef %a, i32 noundef %b) {
  %x = lshr i32 %a, 9
  %y = lshr i32 %b, 9
  %q = udiv i32 %x, %y
  ret i32 %q
}

define i32 @signed(i32 noundef %a, i32 noundef %b) {
  %x = ashr i32 %a, 8
  %y = ashr i32 %b, 8
  %n = trunc i32 %x to i24
  %d = trunc i32 %y to i24
  %narrow = sdiv i24 %n, %d
  %q = sext i24 %narrow to i32
  ret i32 %q
}
