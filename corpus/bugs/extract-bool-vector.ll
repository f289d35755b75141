; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve -float-abi=hard %s -o -
define i1 @f(<4 x i32> %x, i32 %i) {
  %c = icmp sle <4 x i32> %x, <i32 10, i32 10, i32 10, i32 10>
  %r = extractelement <4 x i1> %c, i32 %i
  ret i1 %r
}
