; RUN: llc -mtriple=aarch64 -global-isel -stop-after=legalizer %s -o -
define i8 @f(<2 x i8> noundef %a0, i64 noundef %a1) {
  %v0 = extractelement <2 x i8> %a0, i64 %a1
  ret i8 %v0
}
