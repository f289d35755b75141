; RUN: llc -mtriple=aarch64-linux-gnu -mattr=+fullfp16,+bf16,+dotprod,+lse -O2 -global-isel -global-isel-abort=0 %s -o -
define <2 x half> @f(ptr %v0) {
  %v1 = load volatile half, ptr %v0, align 2
  %v2 = insertelement <2 x half> poison, half %v1, i32 0
  %v3 = shufflevector <2 x half> %v2, <2 x half> poison, <2 x i32> zeroinitializer
  ret <2 x half> %v3
}
