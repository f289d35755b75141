; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve,+fullfp16 -float-abi=hard -O2 %s -o -
define <4 x i64> @f(<4 x i64> %v0, <4 x float> %v1, <4 x float> %v2, <4 x i64> %v3) {
  %v4 = fcmp ogt <4 x float> %v1, %v2
  %v5 = select <4 x i1> %v4, <4 x i64> %v3, <4 x i64> %v0
  ret <4 x i64> %v5
}
