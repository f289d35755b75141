; RUN: llc -mtriple=riscv64 -mcpu=generic-rv64 -mattr=+m -global-isel %s -o -
declare i64 @llvm.bswap.i64(i64)
define i64 @f(i64 noundef %a0) {
  %v0 = call i64 @llvm.bswap.i64(i64 %a0)
  ret i64 %v0
}
