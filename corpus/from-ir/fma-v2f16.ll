; RUN: llc -mtriple=amdgcn -mcpu=tahiti -global-isel %s -o -
declare half @llvm.fma.f16(half, half, half)
define half @f(half noundef %a0, half noundef %a1, half noundef %a2) {
  %v0 = call half @llvm.fma.f16(half %a0, half %a1, half %a2)
  ret half %v0
}
