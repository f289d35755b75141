; RUN: llc -mtriple=riscv64 -mattr=+zfinx -global-isel %s -o -
define float @f(float %v0) {
  ret float %v0
}
