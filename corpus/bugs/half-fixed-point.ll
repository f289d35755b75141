; RUN: llc -mtriple=aarch64 -mattr=+fullfp16 %s -o -
define half @f(i32 %x) {
  %h = sitofp i32 %x to half
  %r = fdiv half %h, 0xH5C00
  ret half %r
}
