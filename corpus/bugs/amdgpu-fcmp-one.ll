; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
declare i64 @llvm.amdgcn.fcmp.i64.f32(float, float, i32)
define i64 @f(float noundef %x) {
  %ordered_and_unequal = call i64 @llvm.amdgcn.fcmp.i64.f32(float %x, float 0.0, i32 6)
  ret i64 %ordered_and_unequal
}
