; RUN: llc -mtriple=aarch64 -mattr=+lse -fast-isel %s -o -
define i64 @f(i64 %v0, i64 %v1, ptr %v2, i64 %v3) {
  %v4 = cmpxchg ptr %v2, i64 %v0, i64 %v1 monotonic seq_cst, align 8
  ret i64 %v3
}
