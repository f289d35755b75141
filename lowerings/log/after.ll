; ln x is log2 x times ln 2, computed in singles.
define half @f16(half noundef %x) {
  %wide = fpext half %x to float
  %binary = call float @llvm.amdgcn.log.f32(float %wide)
  %natural = fmul float %binary, 0x3FE62E4300000000 ; ln 2
  %result = fptrunc float %natural to half
  ret half %result
}
