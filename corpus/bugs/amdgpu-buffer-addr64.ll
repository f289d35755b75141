; RUN: llc -mtriple=amdgcn -mcpu=tahiti %s -o -
declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)
define i32 @f(<4 x i32> %buffer) {
  %r = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buffer, i32 0, i32 0, i32 0)
  ret i32 %r
}
