; RUN: llc -mtriple=riscv64 -global-isel %s -o -
declare i8 @llvm.bitreverse.i8(i8)
define i8 @f() {
  %v0 = call i8 @llvm.bitreverse.i8(i8 1)
  ret i8 %v0
}
