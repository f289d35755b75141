; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 %s -o -
define bfloat @f(bfloat %v0, bfloat %v1) {
  %v2 = call nnan bfloat @llvm.maximum.bf16(bfloat %v0, bfloat %v1)
  ret bfloat %v2
}
