; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve -O3 %s -o -
define ptr @f(ptr %v0, <4 x i32> %v1) {
  %v2 = load <4 x i32>, ptr %v0, align 4
  %v3 = select <4 x i1> <i1 true, i1 false, i1 false, i1 false>, <4 x i32> %v2, <4 x i32> %v1
  store <4 x i32> %v3, ptr %v0, align 1
  ret ptr %v0
}
