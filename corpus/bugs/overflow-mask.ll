; RUN: llc -mtriple=aarch64 %s -o -
define i32 @f(<2 x i32> %v0, <2 x i32> %v1, ptr %v2, i32 %v3, <2 x i32> %v4) {
  %v5 = call {<2 x i32>, <2 x i1>} @llvm.sadd.with.overflow.v2i32(<2 x i32> %v0, <2 x i32> %v1)
  %v6 = extractvalue {<2 x i32>, <2 x i1>} %v5, 1
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v4, ptr %v2, i32 8, <2 x i1> %v6)
  ret i32 %v3
}
