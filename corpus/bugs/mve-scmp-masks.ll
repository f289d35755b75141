; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp -float-abi=hard -O1 %s -o -
define <4 x i8> @f(<4 x float> %v0, <4 x i8> %v1, <4 x i8> %v2) {
  %v3 = call <4 x i1> @llvm.is.fpclass.v4f32(<4 x float> %v0, i32 3)
  %v4 = icmp ne <4 x i8> %v1, %v2
  %v5 = call <4 x i8> @llvm.scmp.v4i8.v4i1(<4 x i1> %v3, <4 x i1> %v4)
  ret <4 x i8> %v5
}
declare <4 x i1> @llvm.is.fpclass.v4f32(<4 x float>, i32)
declare <4 x i8> @llvm.scmp.v4i8.v4i1(<4 x i1>, <4 x i1>)
