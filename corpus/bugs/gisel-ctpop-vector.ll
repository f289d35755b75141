; RUN: llc -mtriple=x86_64 -global-isel %s -o -
define <2 x i27> @f(<2 x i27> %v0) {
  %v1 = call <2 x i27> @llvm.ctpop.v2i27(<2 x i27> %v0)
  ret <2 x i27> %v1
}
declare <2 x i27> @llvm.ctpop.v2i27(<2 x i27>)
