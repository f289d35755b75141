; RUN: llc -mtriple=x86_64 %s -o -
define void @f(<2 x bfloat> %x, ptr %p) {
  %r = fpext <2 x bfloat> %x to <2 x fp128>
  store <2 x fp128> %r, ptr %p
  ret void
}
