; RUN: llc -mtriple=aarch64 -global-isel %s -o -
declare i128 @llvm.fptosi.sat.i128.f16(half)
define i128 @f(half %x) {
  %r = call i128 @llvm.fptosi.sat.i128.f16(half %x)
  ret i128 %r
}
