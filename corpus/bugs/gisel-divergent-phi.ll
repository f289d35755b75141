; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s -o -
define i32 @f(i32 noundef %x) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ 1, %then ], [ 2, %entry ]
  ret i32 %r
}
