; RUN: llc -mtriple=amdgcn -verify-machineinstrs -global-isel -stop-after=legalizer %s -o -
declare half @llvm.round.f16(half)
define half @f(half noundef %a0) {
  %v0 = call nnan half @llvm.round.f16(half %a0)
  ret half %v0
}
