; RUN: llc -mtriple=riscv64 -verify-machineinstrs -global-isel -stop-after=riscv-prelegalizer-combiner %s -o -
define i16 @f(i8 noundef %a0) {
  %v0 = lshr i8 %a0, 1
  %v1 = zext i8 %v0 to i16
  %v2 = mul nsw i16 %v1, 2
  ret i16 %v2
}
