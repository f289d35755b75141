; RUN: llc -mtriple=aarch64 -global-isel %s -o -
define float @f(float %v0) {
  %v1 = fcmp ugt float %v0, zeroinitializer
  %v2 = select i1 %v1, float %v0, float zeroinitializer
  ret float %v2
}
