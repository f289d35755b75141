; RUN: llc -mtriple=thumbv8.1m.main-none-eabi %s -o -
define fp128 @f(fp128 %x) {
  %r = call fp128 @llvm.floor.f128(fp128 %x)
  ret fp128 %r
}
declare fp128 @llvm.floor.f128(fp128)
