; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1030 %s -o -
define i25 @f(i8 %v0) {
  switch i8 %v0, label %b4 [i8 -1, label %b1 i8 1, label %b2 i8 2, label %b1 i8 63, label %b3 i8 64, label %b3]
b1:
  %v1 = zext i8 %v0 to i25
  br label %b5
b2:
  br label %b5
b3:
  br label %b5
b4:
  br label %b5
b5:
  %v2 = phi i25 [%v1, %b1], [-2778243, %b2], [0, %b3], [0, %b4]
  ret i25 %v2
}
