; RUN: llc -mtriple=aarch64 -global-isel -stop-after=legalizer %s -o -
declare { <2 x i16>, <2 x i1> } @llvm.smul.with.overflow.v2i16(<2 x i16>, <2 x i16>)
define { <2 x i16>, <2 x i1> } @f(<2 x i16> noundef %a0, <2 x i16> noundef %a1) {
  %v0 = call { <2 x i16>, <2 x i1> } @llvm.smul.with.overflow.v2i16(<2 x i16> %a0, <2 x i16> %a1)
  %v1 = extractvalue { <2 x i16>, <2 x i1> } %v0, 0
  %v2 = extractvalue { <2 x i16>, <2 x i1> } %v0, 1
  %v3 = insertvalue { <2 x i16>, <2 x i1> } poison, <2 x i16> %v1, 0
  %v4 = insertvalue { <2 x i16>, <2 x i1> } %v3, <2 x i1> %v2, 1
  ret { <2 x i16>, <2 x i1> } %v4
}
