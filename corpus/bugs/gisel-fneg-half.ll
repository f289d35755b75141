; RUN: llc -mtriple=x86_64 -global-isel %s -o -
define half @f(half %v0) {
  %v1 = fneg half %v0
  ret half %v1
}
