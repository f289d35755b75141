; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
define float @f(float noundef %x, float noundef %y) {
  %above = fcmp nnan nsz ogt float %x, %y
  %r = select i1 %above, float %x, float %y
  ret float %r
}
