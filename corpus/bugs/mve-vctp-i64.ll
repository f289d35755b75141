; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve %s -o -
define arm_aapcs_vfpcc <2 x i64> @f(<2 x i64> %x, i64 %count) {
  %one = insertelement <2 x i64> poison, i64 %count, i32 0
  %both = shufflevector <2 x i64> %one, <2 x i64> poison, <2 x i32> zeroinitializer
  %wanted = icmp ult <2 x i64> <i64 0, i64 1>, %both
  %r = select <2 x i1> %wanted, <2 x i64> %x, <2 x i64> zeroinitializer
  ret <2 x i64> %r
}
