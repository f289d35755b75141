; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel %s -o -
declare i8 @llvm.ushl.sat.i8(i8, i8)
define i8 @f(i8 noundef %a0, i8 noundef %a1) {
  %v0 = call i8 @llvm.ushl.sat.i8(i8 %a0, i8 1)
  %v1 = and i8 %v0, %a1
  %v2 = call i8 @llvm.ushl.sat.i8(i8 %v1, i8 1)
  ret i8 %v2
}
