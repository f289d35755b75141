; RUN: llc -mtriple=x86_64-linux-gnu -O0 -global-isel -global-isel-abort=0 %s -o -
define void @f(ptr %v0, i96 %v1) {
  store i96 %v1, ptr %v0, align 1
  ret void
}
