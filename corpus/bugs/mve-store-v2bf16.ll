; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp,+fp64 -float-abi=hard -O2 %s -o -
define <2 x bfloat> @f(<2 x bfloat> %v0, ptr %v1) {
  %v2 = call <2 x bfloat> @llvm.round.v2bf16(<2 x bfloat> %v0)
  %v3 = getelementptr <2 x bfloat>, ptr %v1, i8 1
  store <2 x bfloat> %v2, ptr %v3, align 1
  %v4 = getelementptr <2 x bfloat>, ptr %v1, i8 1
  %v5 = load <2 x bfloat>, ptr %v4, align 1
  ret <2 x bfloat> %v5
}
declare <2 x bfloat> @llvm.round.v2bf16(<2 x bfloat>)
