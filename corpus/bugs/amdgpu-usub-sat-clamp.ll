; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=fiji -O2 %s -o -
define i24 @f(i24 %v0) {
  %v1 = bitcast i24 -8388608 to <2 x i12>
  %v2 = bitcast <2 x i12> %v1 to i24
  %v3 = call i24 @llvm.usub.sat.i24(i24 %v0, i24 %v2)
  ret i24 %v3
}
declare i24 @llvm.usub.sat.i24(i24, i24)
