; RUN: llc -mtriple=amdgcn -verify-machineinstrs -global-isel -stop-after=legalizer %s -o -
define <2 x i16> @f(<2 x i16> noundef %a0, i16 noundef %a1, i32 noundef %a2) {
  %v0 = insertelement <2 x i16> %a0, i16 %a1, i32 %a2
  ret <2 x i16> %v0
}
