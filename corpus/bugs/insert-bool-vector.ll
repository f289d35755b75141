; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp -float-abi=hard %s -o -
define <16 x i8> @f(<16 x i8> %v0, i1 %v1, i8 %v2) {
  %v3 = icmp ne <16 x i8> %v0, <i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1>
  %v4 = insertelement <16 x i1> %v3, i1 %v1, i8 %v2
  %v5 = sext <16 x i1> %v4 to <16 x i8>
  ret <16 x i8> %v5
}
