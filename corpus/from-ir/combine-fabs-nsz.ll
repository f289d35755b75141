; RUN: llc -mtriple=aarch64 -verify-machineinstrs -global-isel -stop-after=aarch64-prelegalizer-combiner %s -o -
declare half @llvm.fabs.f16(half)
define half @f(half noundef %a0) {
  %v0 = call nsz half @llvm.fabs.f16(half %a0)
  %v1 = call half @llvm.fabs.f16(half %v0)
  ret half %v1
}
