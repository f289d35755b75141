; RUN: llc -mtriple=aarch64 %s -o -
; copysign may change only the sign, but going through single precision quiets a NaN.
define half @with_sign(half %magnitude, half %sign) {
  %r = call half @llvm.copysign.f16(half %magnitude, half %sign)
  ret half %r
}
declare half @llvm.copysign.f16(half, half)
