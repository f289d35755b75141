; RUN: llc -mtriple=aarch64 -global-isel %s -o -
define <8 x double> @f(<8 x double> %v0, float %v1) {
  %v2 = insertvalue [2 x <8 x double>] zeroinitializer, <8 x double> %v0, 0
  %v3 = call {i8, <8 x double>} @g1(float %v1, [2 x <8 x double>] %v2)
  ret <8 x double> %v0
}
declare {i8, <8 x double>} @g1(float, [2 x <8 x double>])
