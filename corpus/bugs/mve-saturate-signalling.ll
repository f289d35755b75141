; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve,+fullfp16 -float-abi=hard %s -o -
define <2 x i16> @f(<2 x float> %x) {
  %r = call <2 x i16> @llvm.fptoui.sat.v2i16.v2f32(<2 x float> %x)
  ret <2 x i16> %r
}
declare <2 x i16> @llvm.fptoui.sat.v2i16.v2f32(<2 x float>)
