; RUN: llc -mtriple=x86_64 -global-isel %s -o -
define i1 @f(half %v0, half %v1) {
  %v2 = fcmp ult half %v0, %v1
  ret i1 %v2
}
