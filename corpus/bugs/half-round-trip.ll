; RUN: llc -mtriple=aarch64 -mattr=+fullfp16 %s -o -
; The integer between the two conversions has 32 bits, but the code gives it 16.
define half @whole_part(half %x) {
  %n = fptosi half %x to i32
  %r = sitofp i32 %n to half
  ret half %r
}
