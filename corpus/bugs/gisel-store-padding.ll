; RUN: llc -mtriple=x86_64 -global-isel %s -o -
define void @f(i9 %v0, ptr %v1) {
  store i9 %v0, ptr %v1
  ret void 
}
