; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel -stop-after=legalizer %s -o -
declare i8 @llvm.fshl.i8(i8, i8, i8)
define i8 @f(i8 noundef %a0, i8 noundef %a1) {
  %v0 = call i8 @llvm.fshl.i8(i8 %a0, i8 %a0, i8 %a1)
  ret i8 %v0
}
