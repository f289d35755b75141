; RUN: llc -mtriple=x86_64 -mattr=+ndd %s -o -
define i32 @f(i32 %v0, i1 %v1, ptr %v2) {
  %v3 = load volatile i32, ptr %v2, align 8
  %v4 = select i1 %v1, i32 %v3, i32 %v0
  ret i32 %v4
}
