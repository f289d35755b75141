; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
declare i32 @llvm.amdgcn.wave.reduce.add.i32(i32, i32)
define i32 @f() {
  %lanes = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 1, i32 0)
  ret i32 %lanes
}
