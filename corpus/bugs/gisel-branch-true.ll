; RUN: llc -mtriple=aarch64-linux-gnu -mcpu=apple-a14 -O2 -global-isel -global-isel-abort=0 %s -o -
define <5 x i8> @f(half %v0, half %v1, <5 x i8> %v2, i1 %v3) {
  %v4 = fcmp true half %v0, %v1
  %v5 = and i1 %v3, %v4
  br i1 %v5, label %b1, label %b2
b1:
  %v6 = extractelement <5 x i8> %v2, i8 4
  %v7 = insertelement <5 x i8> zeroinitializer, i8 %v6, i8 4
  %v8 = insertelement <5 x i8> %v7, i8 %v6, i8 3
  br label %b3
b2:
  br label %b3
b3:
  %v9 = phi <5 x i8> [%v8, %b1], [%v2, %b2]
  ret <5 x i8> %v9
}
