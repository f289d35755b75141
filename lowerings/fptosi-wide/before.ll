; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -stop-after=expand-ir-insts %s -o -
define i128 @f64(double noundef %x) {
  %result = fptosi double %x to i128
  ret i128 %result
}
