; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel -stop-after=legalizer %s -o -
define half @f(half noundef %a0, half noundef %a1) {
  %v0 = fdiv nnan half %a0, %a1
  ret half %v0
}
