; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx90a -O0 -fast-isel=0 %s -o -
define i8 @f(i1 %v0, i8 %v1) {
  br i1 %v0, label %b1, label %b2
b1:
  br label %b2
b2:
  ret i8 %v1
}
