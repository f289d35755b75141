; RUN: llc -mtriple=amdgcn -mcpu=tahiti -global-isel %s -o -
define i64 @f(double noundef %a0) {
  %v0 = fptosi double %a0 to i64
  ret i64 %v0
}
