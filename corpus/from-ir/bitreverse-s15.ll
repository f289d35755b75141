; RUN: llc -mtriple=riscv32 -global-isel %s -o -
declare i15 @llvm.bitreverse.i15(i15)
define i15 @f(i15 noundef %a0) {
  %v0 = call i15 @llvm.bitreverse.i15(i15 %a0)
  ret i15 %v0
}
