; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
define i1 @f(float noundef %x) {
  %r = fptoui float %x to i1
  ret i1 %r
}
