; RUN: llc -mtriple=riscv64 -mattr=+zhinx -global-isel %s -o -
define half @f(half %v0) {
  ret half %v0
}
