; RUN: llc -mtriple=aarch64 -global-isel -stop-after=aarch64-prelegalizer-combiner %s -o -
define i8 @f(i8 noundef %a0) {
  %v0 = mul nuw i8 %a0, -1
  ret i8 %v0
}
