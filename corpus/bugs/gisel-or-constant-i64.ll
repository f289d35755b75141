; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel %s -o -
define i64 @f(i64 %x) {
  %r = or i64 %x, -4294934528
  ret i64 %r
}
