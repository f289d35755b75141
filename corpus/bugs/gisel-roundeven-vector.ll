; RUN: llc -mtriple=x86_64-linux-gnu -mattr=+ssse3 -O3 -global-isel -global-isel-abort=0 %s -o -
define void @f(<2 x float> %v0, ptr %v1) {
  %v2 = call <2 x float> @llvm.roundeven.v2f32(<2 x float> %v0)
  store <2 x float> %v2, ptr %v1
  ret void
}
declare <2 x float> @llvm.roundeven.v2f32(<2 x float>)
