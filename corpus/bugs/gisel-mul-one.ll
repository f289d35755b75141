; RUN: llc -mtriple=riscv64 -mattr=+m -O1 -global-isel %s -o -
define i128 @f(i64 %v0) {
  %v1 = sext i64 1 to i128
  %v2 = sext i64 %v0 to i128
  %v3 = mul i128 %v1, %v2
  ret i128 %v3
}
