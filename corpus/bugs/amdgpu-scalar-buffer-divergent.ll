; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1150 -O1 %s -o -
define i32 @f(<4 x i32> %v0) {
  %v1 = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %v0, i32 0, i32 0)
  ret i32 %v1
}
declare i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32>, i32, i32)
