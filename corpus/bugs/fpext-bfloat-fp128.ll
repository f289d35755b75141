; RUN: llc -mtriple=aarch64 -mattr=+bf16 %s -o -
define fp128 @f(bfloat %v0) {
  %v1 = fpext bfloat %v0 to fp128
  ret fp128 %v1
}
