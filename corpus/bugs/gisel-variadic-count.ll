; RUN: llc -mtriple=x86_64-linux-gnu -mattr=+egpr -O0 -global-isel -global-isel-abort=0 %s -o -
define i8 @f() {
  %v0 = call i8 (...) @g1()
  ret i8 %v0
}
declare i8 @g1(...)
