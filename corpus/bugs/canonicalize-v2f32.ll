; RUN: llc -mtriple=x86_64 %s -o -
define <2 x float> @f(<2 x float> %v0) {
  %v1 = call <2 x float> @llvm.canonicalize.v2f32(<2 x float> %v0)
  ret <2 x float> %v1
}
