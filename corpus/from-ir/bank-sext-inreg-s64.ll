; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel %s -o -
define i64 @f(i64 noundef %a0) {
  %v0 = shl i64 %a0, 24
  %v1 = ashr i64 %v0, 24
  ret i64 %v1
}
