; RUN: llc -mtriple=aarch64 -mcpu=generic -global-isel -stop-after=legalizer %s -o -
define i8 @f(i8 noundef %a0, i8 noundef %a1) {
  %v0 = add nuw i8 %a0, %a1
  ret i8 %v0
}
