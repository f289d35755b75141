; RUN: llc -mtriple=riscv64 -mattr=+m %s -o -
define i128 @f(i128 %x, i128 %y) {
  %r = call i128 @llvm.umul.fix.sat.i128(i128 %x, i128 %y, i32 87)
  ret i128 %r
}
declare i128 @llvm.umul.fix.sat.i128(i128, i128, i32)
