; RUN: llc -mtriple=riscv64 -mattr=+m,+f,+d %s -o -
define bfloat @f(i1 %v0, bfloat %v1, bfloat %v2) {
b0:
  br i1 %v0, label %b1, label %b2
b1:
  br label %b2
b2:
  %v3 = phi bfloat [%v2, %b1], [%v1, %b0]
  ret bfloat %v3
}
