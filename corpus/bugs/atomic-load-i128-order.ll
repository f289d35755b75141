; RUN: llc -mtriple=aarch64 -mattr=+lse2 %s -o -
; Nothing keeps the LDP from passing the STLR, as the ABI's leading LDAR would.
define i128 @publish_then_read(i32* %flag, i128* %other) {
  store atomic i32 1, i32* %flag seq_cst, align 4
  %r = load atomic i128, i128* %other seq_cst, align 16
  ret i128 %r
}
