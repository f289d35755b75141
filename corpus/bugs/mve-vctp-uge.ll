; RUN: llc -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve %s -o -
; VCTP enables the lanes below n, but lane n passes this comparison too.
define <4 x i32> @up_to(i32 %n, <4 x i32> %chosen, <4 x i32> %other) {
  %one = insertelement <4 x i32> undef, i32 %n, i32 0
  %all = shufflevector <4 x i32> %one, <4 x i32> undef, <4 x i32> zeroinitializer
  %mask = icmp uge <4 x i32> %all, <i32 0, i32 1, i32 2, i32 3>
  %r = select <4 x i1> %mask, <4 x i32> %chosen, <4 x i32> %other
  ret <4 x i32> %r
}
