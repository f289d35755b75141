; e^x is 2^(x log2 e), computed in singles.
define half @f16(half noundef %x) {
  %wide = fpext half %x to float
  %exponent = fmul float %wide, 0x3FF7154760000000 ; log2 e
  %power = call float @llvm.amdgcn.exp2.f32(float %exponent)
  %result = fptrunc float %power to half
  ret half %result
}
