; RUN: llc -mtriple=x86_64-linux-gnu -global-isel %s -o -
define i128 @f(i128 noundef %a, i128 noundef %b) {
  %r = sub i128 %a, %b
  ret i128 %r
}
