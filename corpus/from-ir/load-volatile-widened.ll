; RUN: llc -mtriple=aarch64 -verify-machineinstrs -global-isel %s -o -
define <5 x i8> @f(ptr noundef %a0) {
  %v0 = load volatile <5 x i8>, ptr %a0, align 16
  ret <5 x i8> %v0
}
