; RUN: llc -mtriple=x86_64-linux-gnu -mattr=+sse4.1,+bmi,+bmi2,+lzcnt,+popcnt,+movbe -O2 -global-isel -global-isel-abort=0 %s -o -
define void @f(ptr %v0) {
  store <2 x i32> zeroinitializer, ptr %v0, align 4
  ret void
}
