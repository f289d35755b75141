; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp -float-abi=hard %s -o -
define <3 x float> @f() {
  %v0 = bitcast <2 x i48> <i48 -131116761612288, i48 -131116761612288> to <3 x float>
  ret <3 x float> %v0
}
