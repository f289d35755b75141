; Wrong: the exponent is rounded to a half.
define half @f16(half noundef %x) {
  %exponent = fmul half %x, 0xH3DC5 ; log2 e
  %wide = fpext half %exponent to float
  %power = call float @llvm.amdgcn.exp2.f32(float %wide)
  %result = fptrunc float %power to half
  ret half %result
}
