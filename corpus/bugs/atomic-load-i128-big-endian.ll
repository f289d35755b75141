; RUN: llc -mtriple=aarch64_be %s -o -
; The two words of the result change places.
define i128 @read(i128* %p) {
  %r = load atomic i128, i128* %p monotonic, align 16
  ret i128 %r
}
