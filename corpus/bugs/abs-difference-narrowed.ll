; RUN: llc -mtriple=aarch64-linux-gnu -O2 %s -o -
define i64 @f(i32 %v0, i32 %v1) {
  %v2 = shl nuw i32 -1, %v1
  %v3 = zext i32 %v0 to i64
  %v4 = zext i32 %v2 to i64
  %v5 = sub i64 %v3, %v4
  %v6 = call i64 @llvm.abs.i64(i64 %v5, i1 false)
  ret i64 %v6
}
declare i64 @llvm.abs.i64(i64, i1)
