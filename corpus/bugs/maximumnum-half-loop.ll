; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp,+fp64 -float-abi=hard %s -o -
define half @f(half %v0, half %v1) {
  %v2 = call half @llvm.maximumnum.f16(half %v0, half %v1)
  ret half %v2
}
declare half @llvm.maximumnum.f16(half, half)
