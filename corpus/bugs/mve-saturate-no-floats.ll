; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve -O3 %s -o -
define i32 @f(float %v0) {
  %v1 = call i32 @llvm.fptosi.sat.i32.f32(float %v0)
  ret i32 %v1
}
declare i32 @llvm.fptosi.sat.i32.f32(float)
