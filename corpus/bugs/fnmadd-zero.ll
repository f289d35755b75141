; RUN: llc -mtriple=aarch64 %s -o -
define float @f(float %a, float %b, float %c) {
  %s = call float @llvm.fma.f32(float %a, float %b, float %c)
  %r = fneg float %s
  ret float %r
}
declare float @llvm.fma.f32(float, float, float)
