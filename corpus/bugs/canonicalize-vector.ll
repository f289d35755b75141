; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp -float-abi=hard -O3 %s -o -
define <2 x half> @f(<2 x half> %v0) {
  %v1 = call <2 x half> @llvm.canonicalize.v2f16(<2 x half> %v0)
  ret <2 x half> %v1
}
