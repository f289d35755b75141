; RUN: llc -mtriple=riscv64 -mattr=+m %s -o -
define bfloat @f(i32 %v0) {
  %v1 = uitofp i32 %v0 to bfloat
  ret bfloat %v1
}
