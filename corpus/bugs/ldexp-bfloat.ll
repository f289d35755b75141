; RUN: llc -mtriple=aarch64 %s -o -
define bfloat @f(bfloat %x, i32 %n) {
  %r = call bfloat @llvm.ldexp.bf16.i32(bfloat %x, i32 %n)
  ret bfloat %r
}
