; RUN: llc -mtriple=aarch64 -verify-machineinstrs -global-isel -stop-after=aarch64-postlegalizer-lowering %s -o -
define <2 x i32> @f(<2 x i32> noundef %a0, i32 noundef %a1, i64 noundef %a2) {
  %v0 = insertelement <2 x i32> %a0, i32 %a1, i64 %a2
  ret <2 x i32> %v0
}
