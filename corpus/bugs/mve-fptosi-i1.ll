; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp -float-abi=hard %s -o -
define void @f(<8 x float> %v0, ptr %v1, <8 x i32> %v2) {
  %v3 = fptosi <8 x float> %v0 to <8 x i1>
  call void @llvm.masked.store.v8i32.p0(<8 x i32> %v2, ptr %v1, i32 4, <8 x i1> %v3)
  ret void
}
declare void @llvm.masked.store.v8i32.p0(<8 x i32>, ptr, i32, <8 x i1>)
