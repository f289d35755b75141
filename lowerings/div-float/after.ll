; Cut the product with the reciprocal toward zero, and correct it once.
define i32 @unsigned(i32 noundef %a, i32 noundef %b) {
  %x = lshr i32 %a, 9
  %y = lshr i32 %b, 9
  %n = uitofp i32 %x to float
  %d = uitofp i32 %y to float
  %reciprocal = call float @llvm.amdgcn.rcp.f32(float %d)
  %product = fmul float %n, %reciprocal
  %cut = call float @llvm.trunc.f32(float %product)
  %estimate = fptoui float %cut to i32
  %minus_cut = fneg float %cut
  %rest = call float @llvm.fma.f32(float %minus_cut, float %d, float %n)
  %rest_size = call float @llvm.fabs.f32(float %rest)
  %d_size = call float @llvm.fabs.f32(float %d)
  %short = fcmp oge float %rest_size, %d_size
  %step = zext i1 %short to i32
  %q = add i32 %estimate, %step
  ret i32 %q
}

define i32 @signed(i32 noundef %a, i32 noundef %b) {
  %x = ashr i32 %a, 8
  %y = ashr i32 %b, 8
  %n = sitofp i32 %x to float
  %d = sitofp i32 %y to float
  %reciprocal = call float @llvm.amdgcn.rcp.f32(float %d)
  %product = fmul float %n, %reciprocal
  %cut = call float @llvm.trunc.f32(float %product)
  %estimate = fptosi float %cut to i32
  %minus_cut = fneg float %cut
  %rest = call float @llvm.fma.f32(float %minus_cut, float %d, float %n)
  %rest_size = call float @llvm.fabs.f32(float %rest)
  %d_size = call float @llvm.fabs.f32(float %d)
  %short = fcmp oge float %rest_size, %d_size
  %signs = xor i32 %x, %y
  %sign = ashr i32 %signs, 31
  %unit = or i32 %sign, 1
  %step = select i1 %short, i32 %unit, i32 0
  %q = add i32 %estimate, %step
  ret i32 %q
}
