; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=fiji -O1 %s -o -
define <1 x i58> @f(<1 x i58> %v0, <1 x i58> %v1) {
  %v2 = call <1 x i58> @llvm.umin.v1i58(<1 x i58> %v0, <1 x i58> %v1)
  ret <1 x i58> %v2
}
declare <1 x i58> @llvm.umin.v1i58(<1 x i58>, <1 x i58>)
