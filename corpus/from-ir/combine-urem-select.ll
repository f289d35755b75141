; RUN: llc -mtriple=aarch64 -verify-machineinstrs -global-isel -stop-after=aarch64-prelegalizer-combiner %s -o -
declare <4 x i8> @llvm.umax.v4i8(<4 x i8>, <4 x i8>)
define <4 x i8> @f(i1 noundef %a0) {
  %v0 = select i1 %a0, <4 x i8> <i8 1, i8 1, i8 1, i8 1>, <4 x i8> <i8 0, i8 0, i8 0, i8 0>
  %v1 = call <4 x i8> @llvm.umax.v4i8(<4 x i8> %v0, <4 x i8> <i8 0, i8 0, i8 0, i8 0>)
  %v2 = shl <4 x i8> %v1, <i8 0, i8 0, i8 0, i8 1>
  %v3 = urem <4 x i8> <i8 0, i8 0, i8 0, i8 1>, %v2
  ret <4 x i8> %v3
}
