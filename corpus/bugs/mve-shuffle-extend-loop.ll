; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp,+fp64 -float-abi=hard -O2 %s -o -
define <8 x i32> @f(<8 x i16> %v0) {
  %v1 = shufflevector <8 x i16> %v0, <8 x i16> poison, <8 x i32> <i32 undef, i32 undef, i32 6, i32 6, i32 undef, i32 undef, i32 undef, i32 6>
  %v2 = zext <8 x i16> %v1 to <8 x i32>
  ret <8 x i32> %v2
}
