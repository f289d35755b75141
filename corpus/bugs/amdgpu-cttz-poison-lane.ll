; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1150 %s -o -
define <16 x i8> @f(<16 x i8> %v0) {
  %v1 = call <16 x i8> @llvm.cttz.v16i8(<16 x i8> %v0, i1 true)
  ret <16 x i8> %v1
}
declare <16 x i8> @llvm.cttz.v16i8(<16 x i8>, i1)
