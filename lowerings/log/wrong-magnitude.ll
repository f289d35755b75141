; Wrong: a negative operand gives a number.
define half @f16(half noundef %x) {
  %size = call half @llvm.fabs.f16(half %x)
  %wide = fpext half %size to float
  %binary = call float @llvm.amdgcn.log.f32(float %wide)
  %natural = fmul float %binary, 0x3FE62E4300000000 ; ln 2
  %result = fptrunc float %natural to half
  ret half %result
}
