; RUN: llc -mtriple=riscv64 %s -o -
define <1 x i16> @f(<1 x i16> %v0) {
  %v1 = lshr <1 x i16> %v0, <i16 8>
  ret <1 x i16> %v1
}
