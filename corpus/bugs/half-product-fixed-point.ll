; RUN: llc -mtriple=aarch64-linux-gnu -mattr=+cssc,+fullfp16,+mops -O2 %s -o -
define i32 @f(half %v0) {
  %v1 = fmul half %v0, 0xH6000
  %v2 = call i32 @llvm.fptosi.sat.i32.f16(half %v1)
  ret i32 %v2
}
declare i32 @llvm.fptosi.sat.i32.f16(half)
