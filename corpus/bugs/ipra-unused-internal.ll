; RUN: llc -mtriple=riscv64 -enable-ipra %s -o -
define internal void @f() {
  ret void
}
