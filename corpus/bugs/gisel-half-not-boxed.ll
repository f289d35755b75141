; RUN: llc -mtriple=riscv64 -mattr=+f,+d -O0 -global-isel %s -o -
define half @f(ptr %v0) {
  %v1 = load half, ptr %v0, align 1
  ret half %v1
}
