; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=fiji -O2 -global-isel -global-isel-abort=0 %s -o -
define <2 x float> @f(<2 x float> %v0) {
  %v1 = call <2 x float> @llvm.minnum.v2f32(<2 x float> %v0, <2 x float> <float 0x3FE0000000000000, float 0x3FE0000000000000>)
  %v2 = call nnan nsz <2 x float> @llvm.maxnum.v2f32(<2 x float> %v1, <2 x float> <float 0x0000000000000000, float 0x0000000000000000>)
  ret <2 x float> %v2
}
declare <2 x float> @llvm.minnum.v2f32(<2 x float>, <2 x float>)
declare <2 x float> @llvm.maxnum.v2f32(<2 x float>, <2 x float>)
