; RUN: llc -mtriple=aarch64 %s -o -
define half @f(<2 x i8> %v0) {
  %v1 = bitcast <2 x i8> %v0 to half
  ret half %v1
}
