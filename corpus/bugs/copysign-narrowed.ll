; RUN: llc -mtriple=riscv64 -mattr=+f,+zfh %s -o -
define half @f(float %v0, float %v1) {
  %v2 = call float @llvm.copysign.f32(float %v0, float %v1)
  %v3 = fptrunc float %v2 to half
  ret half %v3
}
declare float @llvm.copysign.f32(float, float)
