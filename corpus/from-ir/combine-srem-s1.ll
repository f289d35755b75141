; RUN: llc -mtriple=riscv64 -global-isel %s -o -
define i1 @f(i1 noundef %a0) {
  %v0 = srem i1 %a0, true
  ret i1 %v0
}
