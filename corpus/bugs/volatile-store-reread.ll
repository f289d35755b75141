; RUN: llc -mtriple=aarch64-linux-gnu -mattr=+strict-align -O2 %s -o -
define i16 @f(<4 x i16> %v0, ptr %v1, i8 %v2) {
  store volatile <4 x i16> %v0, ptr %v1, align 16
  %v3 = extractelement <4 x i16> %v0, i8 %v2
  ret i16 %v3
}
