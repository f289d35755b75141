; RUN: llc -mtriple=aarch64 -mattr=+strict-align %s -o -
define i128 @f(i128* %p) {
  %r = load volatile i128, i128* %p, align 2
  ret i128 %r
}
