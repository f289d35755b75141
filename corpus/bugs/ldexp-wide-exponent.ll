; RUN: llc -mtriple=x86_64 %s -o -
define float @f(float %x, i64 %n) {
  %r = call float @llvm.ldexp.f32.i64(float %x, i64 %n)
  ret float %r
}
