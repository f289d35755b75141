; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti -O2 %s -o -
define half @f(half %v0, half %v1) {
  %v2 = call half @llvm.fma.f16(half %v0, half 0xH7600, half %v1)
  ret half %v2
}
declare half @llvm.fma.f16(half, half, half)
