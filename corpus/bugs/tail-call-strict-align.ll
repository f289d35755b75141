; RUN: llc -mtriple=aarch64 -mattr=+strict-align %s -o -
define <2 x i32> @f(<2 x i8> %v0, <2 x float> %v1, <2 x i8> %v2, <2 x i32> %v3, <2 x i32> %v4, ptr %v5, <2 x i8> %v6, ptr %v7, ptr %v8, <8 x i32> %v9, <3 x float> %v10) {
  %v11 = extractelement <2 x i32> %v4, i8 0
  %v13 = tail call <2 x i8> @g1(<8 x i32> %v9, i32 %v11, <3 x float> %v10)
  %v14 = zext <2 x i8> %v13 to <2 x i32>
  ret <2 x i32> %v14
}
declare <2 x i8> @g1(<8 x i32>, i32, <3 x float>)
