; RUN: llc -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve %s -o -
declare <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32, i32)
declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, i32, <4 x i1>)
define void @clear_from(ptr %p, i32 %from, i32 %n) {
entry:
  %first = and i32 %from, -4
  %above = add i32 %n, 3
  %end = and i32 %above, -4
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %at = getelementptr i32, ptr %p, i32 %i
  %on = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %i, i32 %n)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> zeroinitializer, ptr %at, i32 4, <4 x i1> %on)
  %next = add i32 %i, 4
  %done = icmp eq i32 %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
