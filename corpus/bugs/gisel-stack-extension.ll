; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=fiji -O2 -global-isel -global-isel-abort=0 %s -o -
define void @f(i8 %v0, <8 x i8> %v1, i8 %v2, i8 %v3, i8 %v4, i8 %v5, <8 x i8> %v6, i8 %v7, i8 %v8) {
  tail call void @g1(i8 %v0, <8 x i8> %v1, i8 %v0, i8 %v2, <8 x i8> %v1, i8 %v3, i8 %v4, i8 %v5, <8 x i8> %v6, i8 signext %v7, i8 zeroext %v8)
  ret void
}
declare void @g1(i8, <8 x i8>, i8, i8, <8 x i8>, i8, i8, i8, <8 x i8>, i8 signext, i8 zeroext)
