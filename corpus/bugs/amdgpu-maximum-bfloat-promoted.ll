; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti -O2 %s -o -
define bfloat @f(bfloat %v0, bfloat %v1) {
  %v2 = call nnan ninf nsz bfloat @llvm.maximum.bf16(bfloat %v0, bfloat %v1)
  ret bfloat %v2
}
declare bfloat @llvm.maximum.bf16(bfloat, bfloat)
