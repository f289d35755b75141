; RUN: llc -mtriple=aarch64 -fast-isel %s -o -
define <4 x bfloat> @f(<4 x bfloat> %v0, <1 x i128> %v1) {
  %v2 = insertvalue [2 x <4 x bfloat>] zeroinitializer, <4 x bfloat> %v0, 0
  %v3 = call {bfloat, <4 x bfloat>} @g1(<1 x i128> %v1, [2 x <4 x bfloat>] %v2)
  %v4 = extractvalue {bfloat, <4 x bfloat>} %v3, 1
  ret <4 x bfloat> %v4
}
declare {bfloat, <4 x bfloat>} @g1(<1 x i128>, [2 x <4 x bfloat>])
