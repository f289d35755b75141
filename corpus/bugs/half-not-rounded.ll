; RUN: llc -mtriple=amdgcn -mcpu=tahiti -O0 %s -o -
define float @f(half %x) {
  %d = fsub half %x, 0xH3801
  %r = fpext half %d to float
  ret float %r
}
