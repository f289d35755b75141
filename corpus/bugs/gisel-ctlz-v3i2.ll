; RUN: llc -mtriple=aarch64 -global-isel %s -o -
define <3 x i2> @f(<3 x i2> %v0) {
  %v1 = call <3 x i2> @llvm.ctlz.v3i2(<3 x i2> %v0, i1 true)
  ret <3 x i2> %v1
}
declare <3 x i2> @llvm.ctlz.v3i2(<3 x i2>, i1)
