; RUN: llc -mtriple=riscv64 -verify-machineinstrs -global-isel %s -o -
declare float @llvm.ldexp.f32.i64(float, i64)
define float @f(float noundef %a0, i64 noundef %a1) {
  %v0 = call float @llvm.ldexp.f32.i64(float %a0, i64 %a1)
  ret float %v0
}
