; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp -float-abi=hard -O0 %s -o -
define double @f(i1 %v0, i8 %v1) {
  %v2 = insertelement <2 x i1> <i1 false, i1 false>, i1 %v0, i8 0
  %v3 = tail call double @g1(<2 x i1> %v2, i8 signext %v1, half 0xH6C00)
  ret double %v3
}
declare double @g1(<2 x i1>, i8 signext, half)
