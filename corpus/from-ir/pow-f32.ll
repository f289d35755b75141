; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel %s -o -
declare half @llvm.pow.f16(half, half)
define half @f(half noundef %a0, half noundef %a1) {
  %v0 = call half @llvm.pow.f16(half %a0, half %a1)
  ret half %v0
}
