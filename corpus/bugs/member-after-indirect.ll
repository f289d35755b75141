; RUN: llc -mtriple=riscv64-linux-gnu %s -o -
define i64 @f({i256, i64} %v0) {
  %v1 = extractvalue {i256, i64} %v0, 1
  ret i64 %v1
}
