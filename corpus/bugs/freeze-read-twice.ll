; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp -float-abi=hard %s -o -
define i64 @f(i64 %v0, i64 %v1, i64 %v2, ptr noundef %v3, ptr %v4) nounwind {
  store i64 %v1, ptr %v3, align 4
  %v5 = shl nuw i64 %v0, poison
  %v6 = freeze i64 %v5
  %v7 = call {i64, i1} @llvm.ssub.with.overflow.i64(i64 %v2, i64 %v6)
  %v8 = extractvalue {i64, i1} %v7, 1
  %v9 = zext i1 %v8 to i64
  %v10 = load i64, ptr %v4, align 16
  %v11 = sub i64 %v10, 281474976710656
  store i64 %v11, ptr %v3, align 1
  %v12 = call i64 @llvm.uadd.sat.i64(i64 %v9, i64 -1)
  %v13 = select i1 %v8, i64 %v12, i64 1
  ret i64 %v13
}
declare {i64, i1} @llvm.ssub.with.overflow.i64(i64, i64)
declare i64 @llvm.uadd.sat.i64(i64, i64)
