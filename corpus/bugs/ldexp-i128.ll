; RUN: llc -mtriple=x86_64-linux-gnu -mcpu=corei7 -O1 %s -o -
define half @f(half %v0, i128 %v1) {
  %v2 = call half @llvm.ldexp.f16.i128(half %v0, i128 %v1)
  ret half %v2
}
declare half @llvm.ldexp.f16.i128(half, i128)
