; RUN: llc -mtriple=riscv64 -mattr=+f,+d %s -o -
define void @f(ptr noundef %v0, ptr %v1) {
  %v2 = load <16 x half>, ptr %v0, align 4
  %v3 = freeze <16 x half> %v2
  %v4 = extractelement <16 x half> %v3, i32 2
  store half %v4, ptr %v1
  ret void
}
