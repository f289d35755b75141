; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1150 -O0 -global-isel -global-isel-abort=0 %s -o -
define half @f(half %v0) {
  %v1 = fneg half %v0
  %v2 = call half @llvm.round.f16(half %v1)
  ret half %v2
}
declare half @llvm.round.f16(half)
