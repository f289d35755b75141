; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 -O3 %s -o -
define i1 @f(i1 %v0, i1 %v1) {
  %v2 = call i1 @llvm.umul.fix.i1(i1 %v0, i1 %v1, i32 0)
  ret i1 %v2
}
