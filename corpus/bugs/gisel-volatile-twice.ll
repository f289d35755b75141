; RUN: llc -mtriple=x86_64-linux-gnu -global-isel %s -o -
define i32 @f(ptr %p) {
  %x = load volatile float, ptr %p
  %r = fptosi float %x to i32
  ret i32 %r
}
