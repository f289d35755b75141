; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -O0 -fast-isel=0 %s -o -
define i64 @f(i64 %v0) {
  %v1 = call i64 @llvm.bswap.i64(i64 %v0)
  ret i64 %v1
}
declare i64 @llvm.bswap.i64(i64)
