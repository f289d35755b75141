; RUN: llc -mtriple=x86_64-linux-gnu -mattr=+sse4.1,+popcnt -O0 -global-isel -global-isel-abort=0 %s -o -
define void @f(<16 x i8> %v0, float %v1, i8 %v2, i8 %v3, float %v4, i8 %v5, i8 %v6) {
  tail call void @g1(<16 x i8> %v0, float %v1, <16 x i8> %v0, i8 signext 3, float %v1, i8 zeroext %v2, <16 x i8> <i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1>, i8 %v3, float %v4, i8 %v5, i8 signext %v6, i8 %v2, <16 x i8> %v0, float %v1)
  ret void
}
declare void @g1(<16 x i8>, float, <16 x i8>, i8 signext, float, i8 zeroext, <16 x i8>, i8, float, i8, i8 signext, i8, <16 x i8>, float)
