; RUN: llc -mtriple=aarch64 -verify-machineinstrs -global-isel %s -o -
declare fp128 @llvm.powi.f128.i8(fp128, i8)
define fp128 @f(fp128 noundef %a0) {
  %v0 = call fp128 @llvm.powi.f128.i8(fp128 %a0, i8 0)
  ret fp128 %v0
}
