; RUN: llc -mtriple=aarch64 -global-isel -stop-after=legalizer %s -o -
define <2 x i8> @f(<2 x i1> noundef %a0, <2 x i8> noundef %a1, <2 x i8> noundef %a2) {
  %v0 = select <2 x i1> %a0, <2 x i8> %a1, <2 x i8> %a2
  ret <2 x i8> %v0
}
