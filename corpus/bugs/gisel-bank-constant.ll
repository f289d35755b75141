; RUN: llc -mtriple=x86_64-linux-gnu -mattr=+bmi,+lzcnt -O2 -global-isel -global-isel-abort=0 %s -o -
define i1 @f(half %v0) {
  %v1 = fcmp uge half %v0, %v0
  ret i1 %v1
}
