; RUN: llc -mtriple=aarch64 -verify-machineinstrs -global-isel %s -o -
declare fp128 @llvm.sqrt.f128(fp128)
define fp128 @f() {
  %v0 = call fp128 @llvm.sqrt.f128(fp128 0xL00000000000000004000000000000000)
  ret fp128 %v0
}
