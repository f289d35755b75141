; Wrong: the estimate is taken as the quotient.
define i32 @unsigned(i32 noundef %a, i32 noundef %b) {
  %x = lshr i32 %a, 9
  %y = lshr i32 %b, 9
  %n = uitofp i32 %x to float
  %d = uitofp i32 %y to float
  %reciprocal = call float @llvm.amdgcn.rcp.f32(float %d)
  %product = fmul float %n, %reciprocal
  %cut = call float @llvm.trunc.f32(float %product)
  %estimate = fptoui float %cut to i32
  ret i32 %estimate
}
