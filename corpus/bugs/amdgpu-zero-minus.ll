; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
define float @f(float noundef %x, float noundef %y) {
  %negated = fsub float 0.0, %x
  %r = fmul float %negated, %y
  ret float %r
}
