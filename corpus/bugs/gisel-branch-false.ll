; RUN: llc -mtriple=x86_64-linux-gnu -mattr=+sse4.1,+ndd -O2 -global-isel -global-isel-abort=0 %s -o -
define void @f(double %v0, double %v1, i8 %v2, ptr %v3, i1 %v4) {
  %v5 = fcmp false double %v0, %v1
  %v6 = select i1 %v4, i1 %v5, i1 false
  br i1 %v6, label %b1, label %b2
b1:
  store i8 %v2, ptr %v3, align 4
  br label %b2
b2:
  ret void
}
