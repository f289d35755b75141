; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp,+fp64 -float-abi=hard -O0 -fast-isel=0 %s -o -
define float @f(half %v0, float %v1) {
  %v2 = fpext half %v0 to float
  %v3 = call float @llvm.copysign.f32(float %v1, float %v2)
  ret float %v3
}
