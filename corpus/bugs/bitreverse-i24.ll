; RUN: llc -mtriple=riscv64 -global-isel %s -o -
declare i24 @llvm.bitreverse.i24(i24)
define i24 @f(i24 noundef %x) {
  %r = call i24 @llvm.bitreverse.i24(i24 %x)
  ret i24 %r
}
