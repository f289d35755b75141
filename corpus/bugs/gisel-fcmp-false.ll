; RUN: llc -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+zba,+zbb,+zbs -target-abi=lp64d -O0 -global-isel -global-isel-abort=0 %s -o -
define i8 @f(double %v0, double %v1, i8 %v2, i8 %v3, i1 %v4) {
  %v5 = fcmp false double %v0, %v1
  %v6 = or i1 %v4, %v5
  br i1 %v6, label %b1, label %b2
b1:
  br label %b3
b2:
  br label %b3
b3:
  %v7 = phi i8 [%v2, %b1], [%v3, %b2]
  ret i8 %v7
}
