; RUN: llc -mtriple=x86_64 %s -o -
define i64 @f(<6 x i36>* %p, i32 %i) {
  %v = load <6 x i36>, <6 x i36>* %p, align 4
  %w = zext <6 x i36> %v to <6 x i64>
  %r = extractelement <6 x i64> %w, i32 %i
  ret i64 %r
}
