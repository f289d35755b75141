; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -O2 %s -o -
define i24 @f(<7 x i12> %v0, <7 x i12> %v1) {
  %v2 = zext <7 x i12> %v0 to <7 x i24>
  %v3 = zext <7 x i12> %v1 to <7 x i24>
  %v4 = mul <7 x i24> %v2, %v3
  %v5 = call i24 @llvm.vector.reduce.add.v7i24(<7 x i24> %v4)
  ret i24 %v5
}
declare i24 @llvm.vector.reduce.add.v7i24(<7 x i24>)
