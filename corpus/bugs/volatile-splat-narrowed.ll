; RUN: llc -mtriple=aarch64-linux-gnu %s -o -
define <2 x i32> @f(ptr %v0) {
  %v1 = load volatile <2 x i32>, ptr %v0, align 8
  %v2 = shufflevector <2 x i32> %v1, <2 x i32> %v1, <2 x i32> zeroinitializer
  ret <2 x i32> %v2
}
