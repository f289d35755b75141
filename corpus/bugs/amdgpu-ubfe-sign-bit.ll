; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
define i32 @f(i32 noundef %x) {
  %top = shl i32 %x, 31
  %copies = ashr i32 %top, 31
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %copies, i32 0, i32 1)
  ret i32 %r
}
declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32)
