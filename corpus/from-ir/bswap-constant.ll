; RUN: llc -mtriple=riscv64 -verify-machineinstrs -global-isel -O0 %s -o -
declare i16 @llvm.bswap.i16(i16)
define { i16, i64 } @f() {
  %v0 = call i16 @llvm.bswap.i16(i16 0)
  %v1 = sext i16 0 to i64
  %v2 = insertvalue { i16, i64 } poison, i16 %v0, 0
  %v3 = insertvalue { i16, i64 } %v2, i64 %v1, 1
  ret { i16, i64 } %v3
}
