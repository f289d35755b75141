; Functions whose assembly is mutated. Each is defined for every input, where a pointer leads to 64
; aligned bytes, so any other behaviour is wrong. Their names start with f_.
@total = external dso_local global [4 x i32], align 16

define dso_local i64 @sink(i8 signext %a, i16 zeroext %b, i32 signext %c) noinline nounwind {
  %x = sext i8 %a to i64
  %y = zext i16 %b to i64
  %z = sext i32 %c to i64
  %p = mul i64 %y, 1000003
  %s = add i64 %x, %p
  %r = xor i64 %s, %z
  ret i64 %r
}

define i64 @f_calls(i32 %a, i32 %b, i64 %keep) nounwind {
  %n = trunc i32 %a to i8
  %m = trunc i32 %b to i16
  %sum = add i32 %a, %b
  %first = call i64 @sink(i8 signext %n, i16 zeroext %m, i32 signext %sum)
  %t = trunc i64 %first to i8
  %second = call i64 @sink(i8 signext %t, i16 zeroext 7, i32 signext %b)
  %both = sub i64 %first, %second
  %r = xor i64 %both, %keep
  ret i64 %r
}

define i64 @f_tail(ptr %p, i32 %a) nounwind {
  %n = load i8, ptr %p
  %q = getelementptr i16, ptr %p, i32 3
  %m = load i16, ptr %q
  %r = tail call i64 @sink(i8 signext %n, i16 zeroext %m, i32 signext %a)
  ret i64 %r
}

define i32 @f_clamp(i32 %x, i32 %low, i32 %high) nounwind {
  %a = call i32 @llvm.smax.i32(i32 %x, i32 %low)
  %b = call i32 @llvm.umin.i32(i32 %a, i32 %high)
  %c = call i32 @llvm.sadd.sat.i32(i32 %b, i32 %x)
  ret i32 %c
}

define i128 @f_wide(i128 %a, i128 %b) nounwind {
  %less = icmp slt i128 %a, %b
  %sum = add i128 %a, %b
  %difference = sub i128 %a, %b
  %r = select i1 %less, i128 %sum, i128 %difference
  ret i128 %r
}

define i64 @f_shifts(i64 %x, i64 %y, i32 %n) nounwind {
  %count = zext i32 %n to i64
  %funnel = call i64 @llvm.fshl.i64(i64 %x, i64 %y, i64 %count)
  %small = and i64 %count, 31
  %down = ashr i64 %y, %small
  %field = lshr i64 %x, 13
  %mask = and i64 %field, 4095
  %a = or i64 %down, %mask
  %r = sub i64 %funnel, %a
  ret i64 %r
}

define signext i16 @f_narrow(i8 signext %a, i16 zeroext %b, i1 zeroext %c) nounwind {
  %x = sext i8 %a to i16
  %swapped = call i16 @llvm.bswap.i16(i16 %b)
  %above = icmp ugt i16 %x, %swapped
  %either = xor i1 %above, %c
  %half = ashr i16 %swapped, 3
  %r = select i1 %either, i16 %x, i16 %half
  ret i16 %r
}

define void @f_memory(ptr %p, ptr %q, i32 %v) nounwind {
  %a = load i32, ptr %p
  %p1 = getelementptr i8, ptr %p, i32 6
  %b = load i16, ptr %p1
  %wide = sext i16 %b to i32
  %sum = add i32 %a, %wide
  %q1 = getelementptr i32, ptr %q, i32 2
  store i32 %sum, ptr %q1
  %index = and i32 %v, 7
  %q2 = getelementptr i8, ptr %q, i32 %index
  %byte = trunc i32 %v to i8
  store i8 %byte, ptr %q2
  %g = getelementptr i32, ptr @total, i32 1
  %old = load i32, ptr %g
  %new = xor i32 %old, %sum
  store i32 %new, ptr %g
  ret void
}

define i32 @f_switch(i32 %key, i32 %x, i32 %y) nounwind {
entry:
  %k = and i32 %key, 7
  switch i32 %k, label %other [ i32 0, label %add
                                i32 1, label %sub
                                i32 2, label %and
                                i32 3, label %shift
                                i32 5, label %not ]
add:
  %a = add i32 %x, %y
  ret i32 %a
sub:
  %b = sub i32 %x, %y
  ret i32 %b
and:
  %c = and i32 %x, %y
  ret i32 %c
shift:
  %d = lshr i32 %x, 9
  ret i32 %d
not:
  %e = xor i32 %y, -1
  ret i32 %e
other:
  ret i32 74565
}

define i32 @f_loop(ptr %p, i32 %n) nounwind {
entry:
  %few = and i32 %n, 15
  %count = zext i32 %few to i64
  %none = icmp eq i64 %count, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 17, %entry ], [ %mixed, %loop ]
  %at = getelementptr i8, ptr %p, i64 %i
  %byte = load i8, ptr %at
  %wide = zext i8 %byte to i32
  %up = shl i32 %hash, 3
  %mixed = xor i32 %up, %wide
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [ -1, %entry ], [ %mixed, %loop ]
  ret i32 %r
}

define i32 @f_floats(double %x, double %y, float %z) nounwind {
  %wide = fpext float %z to double
  %sum = fadd double %x, %wide
  %less = fcmp olt double %sum, %y
  %odd = fcmp ueq double %x, 2.5
  %size = call double @llvm.fabs.f64(double %y)
  %n = call i32 @llvm.fptosi.sat.i32.f64(double %size)
  %bit = zext i1 %odd to i32
  %r = select i1 %less, i32 %n, i32 %bit
  ret i32 %r
}

define i64 @f_stack(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i32 %h, i8 signext %i, i64 %j) nounwind {
  %x = sext i8 %i to i64
  %y = zext i32 %h to i64
  %s = add i64 %a, %j
  %t = xor i64 %s, %x
  %u = sub i64 %t, %y
  %v = and i64 %g, %f
  %r = or i64 %u, %v
  ret i64 %r
}

define { i32, i1 } @f_overflow(i32 %a, i32 %b, i32 %c) nounwind {
  %bits = call i32 @llvm.ctlz.i32(i32 %c, i1 false)
  %x = sub i32 %a, %bits
  %r = call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %x, i32 %b)
  ret { i32, i1 } %r
}

define i32 @f_divide(i32 %a, i32 %b) nounwind {
  %odd = or i32 %b, 1
  %rest = urem i32 %a, %odd
  %eighth = sdiv i32 %a, 8
  %r = add i32 %rest, %eighth
  ret i32 %r
}
