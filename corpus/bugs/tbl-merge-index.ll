; RUN: llc -mtriple=aarch64 %s -o -
declare <16 x i8> @llvm.aarch64.neon.tbl2.v16i8(<16 x i8>, <16 x i8>, <16 x i8>)
define <16 x i8> @f(<16 x i8> %a, <16 x i8> %b, <16 x i8> %c, <16 x i8> %d) {
  %x = call <16 x i8> @llvm.aarch64.neon.tbl2.v16i8(<16 x i8> %a, <16 x i8> %b, <16 x i8> <i8 32, i8 1, i8 3, i8 5, i8 7, i8 9, i8 11, i8 13, i8 15, i8 17, i8 19, i8 21, i8 23, i8 25, i8 27, i8 29>)
  %y = call <16 x i8> @llvm.aarch64.neon.tbl2.v16i8(<16 x i8> %c, <16 x i8> %d, <16 x i8> <i8 0, i8 2, i8 4, i8 6, i8 8, i8 10, i8 12, i8 14, i8 16, i8 18, i8 20, i8 22, i8 24, i8 26, i8 28, i8 30>)
  %r = shufflevector <16 x i8> %x, <16 x i8> %y, <16 x i32> <i32 0, i32 1, i32 2, i32 19, i32 4, i32 21, i32 22, i32 7, i32 8, i32 9, i32 26, i32 11, i32 28, i32 13, i32 14, i32 31>
  ret <16 x i8> %r
}
