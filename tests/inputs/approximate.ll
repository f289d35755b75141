; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s
define float @exp(float %x) {
  %r = call float @llvm.exp.f32(float %x)
  ret float %r
}
define half @exp_half(half %x) {
  %r = call half @llvm.exp.f16(half %x)
  ret half %r
}
define float @log(float %x) {
  %r = call float @llvm.log.f32(float %x)
  ret float %r
}
define void @log2_stored(ptr addrspace(1) %p, float %x) {
  %r = call float @llvm.log2.f32(float %x)
  store float %r, ptr addrspace(1) %p
  ret void
}
define float @sin(float %x) {
  %r = call float @llvm.sin.f32(float %x)
  ret float %r
}
define float @pow(float %x, float %y) {
  %r = call float @llvm.pow.f32(float %x, float %y)
  ret float %r
}
define float @pow_afn(float %x, float %y) {
  %r = call afn float @llvm.pow.f32(float %x, float %y)
  ret float %r
}
define float @divide_bounded(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %r
}
define double @divide(double %x, double %y) {
  %r = fdiv double %x, %y
  ret double %r
}
