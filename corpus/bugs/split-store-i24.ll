; RUN: llc -mtriple=x86_64-linux-gnu -force-split-store %s -o -
define void @f(i24 %low, i24 %high, i48* %p) {
  %a = zext i24 %low to i48
  %b = zext i24 %high to i48
  %up = shl i48 %b, 24
  %both = or i48 %up, %a
  store i48 %both, i48* %p, align 2
  ret void
}
