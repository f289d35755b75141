; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -O1 -global-isel -global-isel-abort=0 %s -o -
define i32 @f(float %v0) {
  %v1 = fneg float %v0
  %v2 = bitcast float %v1 to i32
  %v3 = udiv i32 31, %v2
  ret i32 %v3
}
