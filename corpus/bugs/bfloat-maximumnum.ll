; RUN: llc -mtriple=aarch64 %s -o -
define bfloat @f(bfloat %v0, bfloat %v1) {
  %v2 = call bfloat @llvm.maximumnum.bf16(bfloat %v0, bfloat %v1)
  ret bfloat %v2
}
