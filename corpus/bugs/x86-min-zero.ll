; RUN: llc -mtriple=x86_64-linux-gnu -mattr=+sse4.1,+popcnt -O3 %s -o -
define float @f(float %v0, float %v1) {
  %v2 = fcmp nnan ole float %v0, %v1
  %v3 = select i1 %v2, float %v0, float %v1
  ret float %v3
}
