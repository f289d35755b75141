; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -
define half @f16(half noundef %x) {
  %result = call half @llvm.exp.f16(half %x), !fpmath !{float 2.0}
  ret half %result
}
