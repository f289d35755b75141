; Functions whose Thumb and MVE code is mutated. None is undefined on any input, given that each
; pointer leads to 128 bytes.

define dso_local i32 @sink(i8 signext %a, i32 %b) noinline nounwind {
  %x = sext i8 %a to i32
  %y = mul i32 %x, 77
  %r = xor i32 %y, %b
  ret i32 %r
}

define <4 x i32> @f_calls(i32 %a, i32 %b, <4 x i32> %keep) nounwind {
  %byte = trunc i32 %a to i8
  %x = call i32 @sink(i8 signext %byte, i32 %b)
  %less = icmp slt i32 %x, %a
  %y = select i1 %less, i32 %b, i32 %x
  %one = insertelement <4 x i32> poison, i32 %y, i32 0
  %all = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %r = add <4 x i32> %keep, %all
  ret <4 x i32> %r
}

define <8 x i16> @f_select(<8 x i16> %a, <8 x i16> %b, <8 x i16> %c) nounwind {
  %more = icmp sgt <8 x i16> %a, %b
  %below = icmp ult <8 x i16> %c, %a
  %both = and <8 x i1> %more, %below
  %sum = add <8 x i16> %a, %c
  %half = lshr <8 x i16> %b, splat (i16 3)
  %x = select <8 x i1> %both, <8 x i16> %sum, <8 x i16> %half
  %equal = icmp eq <8 x i16> %x, %c
  %flipped = xor <8 x i16> %x, splat (i16 768)
  %r = select <8 x i1> %equal, <8 x i16> %b, <8 x i16> %flipped
  ret <8 x i16> %r
}

define <16 x i8> @f_saturate(<16 x i8> %a, <16 x i8> %b, <16 x i8> %c) nounwind {
  %x = call <16 x i8> @llvm.sadd.sat.v16i8(<16 x i8> %a, <16 x i8> %b)
  %y = call <16 x i8> @llvm.usub.sat.v16i8(<16 x i8> %x, <16 x i8> %c)
  %z = call <16 x i8> @llvm.smax.v16i8(<16 x i8> %y, <16 x i8> %a)
  %w = call <16 x i8> @llvm.abs.v16i8(<16 x i8> %b, i1 false)
  %v = shl <16 x i8> %w, splat (i8 2)
  %u = call <16 x i8> @llvm.umin.v16i8(<16 x i8> %v, <16 x i8> %c)
  %t = call <16 x i8> @llvm.ctlz.v16i8(<16 x i8> %z, i1 false)
  %r = sub <16 x i8> %u, %t
  ret <16 x i8> %r
}

define i64 @f_reduce(<8 x i16> %a, <4 x i32> %b, <16 x i8> %c, i32 %n) nounwind {
  %wide = sext <8 x i16> %a to <8 x i32>
  %x = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %wide)
  %long = zext <4 x i32> %b to <4 x i64>
  %y = call i64 @llvm.vector.reduce.add.v4i64(<4 x i64> %long)
  %z = call i8 @llvm.vector.reduce.umax.v16i8(<16 x i8> %c)
  %x64 = sext i32 %x to i64
  %z64 = zext i8 %z to i64
  %shifted = shl i64 %y, 5
  %sum = add i64 %x64, %shifted
  %r = xor i64 %sum, %z64
  ret i64 %r
}

define <4 x i32> @f_shuffle(<4 x i32> %a, <4 x i32> %b, <8 x i16> %c, i32 %x) nounwind {
  %mixed = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 3, i32 4, i32 1, i32 6>
  %odd = shufflevector <8 x i16> %c, <8 x i16> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %wide = sext <4 x i16> %odd to <4 x i32>
  %set = insertelement <4 x i32> %wide, i32 %x, i32 2
  %sum = add <4 x i32> %mixed, %set
  %swapped = shufflevector <4 x i32> %b, <4 x i32> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  %masked = and <4 x i32> %swapped, <i32 255, i32 65280, i32 -16, i32 77>
  %r = xor <4 x i32> %sum, %masked
  ret <4 x i32> %r
}

define void @f_masked(ptr %p, ptr %q, <4 x i32> %a, <4 x i32> %b) nounwind {
  %mask = icmp sge <4 x i32> %a, %b
  %at = getelementptr i8, ptr %p, i32 12
  %halves = call <4 x i16> @llvm.masked.load.v4i16.p0(ptr %at, i32 2, <4 x i1> %mask, <4 x i16> zeroinitializer)
  %wide = sext <4 x i16> %halves to <4 x i32>
  %other = load <4 x i32>, ptr %q, align 4
  %sum = sub <4 x i32> %wide, %other
  %to = getelementptr i8, ptr %q, i32 32
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %sum, ptr %to, i32 4, <4 x i1> %mask)
  %bytes = trunc <4 x i32> %sum to <4 x i8>
  %last = getelementptr i8, ptr %p, i32 65
  store <4 x i8> %bytes, ptr %last, align 1
  ret void
}

define <4 x i32> @f_gather(ptr %p, ptr %q, <4 x i32> %a) nounwind {
  %index = and <4 x i32> %a, splat (i32 15)
  %places = getelementptr i32, ptr %p, <4 x i32> %index
  %x = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> %places, i32 4, <4 x i1> splat (i1 true), <4 x i32> zeroinitializer)
  %pairs = load <8 x i32>, ptr %q, align 4
  %even = shufflevector <8 x i32> %pairs, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %odd = shufflevector <8 x i32> %pairs, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %y = sub <4 x i32> %even, %odd
  %r = or <4 x i32> %x, %y
  ret <4 x i32> %r
}

define <8 x i16> @f_halves(<8 x i16> %a, <8 x i16> %b, <8 x half> %c) nounwind {
  %x = sitofp <8 x i16> %a to <8 x half>
  %y = uitofp <8 x i16> %b to <8 x half>
  %size = call <8 x half> @llvm.fabs.v8f16(<8 x half> %c)
  %more = fcmp ogt <8 x half> %size, %x
  %negated = fneg <8 x half> %y
  %z = select <8 x i1> %more, <8 x half> %negated, <8 x half> %size
  %bits = bitcast <8 x half> %z to <8 x i16>
  %r = add <8 x i16> %bits, %a
  ret <8 x i16> %r
}

define i32 @f_tail(ptr %p, ptr %q, i32 %n, <4 x i32> %bias) nounwind {
entry:
  %count = and i32 %n, 15
  %any = icmp ne i32 %count, 0
  br i1 %any, label %loop, label %exit
loop:
  %from = phi ptr [ %p, %entry ], [ %from.next, %loop ]
  %to = phi ptr [ %q, %entry ], [ %to.next, %loop ]
  %left = phi i32 [ %count, %entry ], [ %left.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %mask = call <4 x i1> @llvm.arm.mve.vctp32(i32 %left)
  %v = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %from, i32 4, <4 x i1> %mask, <4 x i32> zeroinitializer)
  %w = add <4 x i32> %v, %bias
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %w, ptr %to, i32 4, <4 x i1> %mask)
  %part = call i32 @llvm.arm.mve.addv.predicated.v4i32.v4i1(<4 x i32> %w, i32 0, <4 x i1> %mask)
  %sum.next = add i32 %sum, %part
  %from.next = getelementptr i32, ptr %from, i32 4
  %to.next = getelementptr i32, ptr %to, i32 4
  %left.next = add nsw i32 %left, -4
  %again = icmp sgt i32 %left, 4
  br i1 %again, label %loop, label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  ret i32 %r
}

define <8 x i16> @f_narrow(<4 x i32> %a, <4 x i32> %b, <8 x i16> %c, i32 %n) nounwind {
  %low = call <8 x i16> @llvm.arm.mve.vqmovn.v8i16.v4i32(<8 x i16> %c, <4 x i32> %a, i32 0, i32 0, i32 0)
  %both = call <8 x i16> @llvm.arm.mve.vshrn.v8i16.v4i32(<8 x i16> %low, <4 x i32> %b, i32 7, i32 1, i32 1, i32 1, i32 1, i32 1)
  %mask = call <8 x i1> @llvm.arm.mve.vctp16(i32 %n)
  %x = call <8 x i16> @llvm.arm.mve.hadd.predicated.v8i16.v8i1(<8 x i16> %both, <8 x i16> %c, i32 0, <8 x i1> %mask, <8 x i16> %low)
  %y = call <8 x i16> @llvm.arm.mve.vsli.v8i16(<8 x i16> %x, <8 x i16> %c, i32 11)
  %r = call <8 x i16> @llvm.arm.mve.vabd.v8i16(<8 x i16> %y, <8 x i16> %both, i32 1)
  ret <8 x i16> %r
}

define <4 x i32> @f_logic(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c) nounwind {
  %not = xor <4 x i32> %b, splat (i32 -1)
  %x = and <4 x i32> %a, %not
  %y = or <4 x i32> %c, %not
  %z = or <4 x i32> %x, splat (i32 4608)
  %w = and <4 x i32> %y, splat (i32 -8323073)
  %bytes = call <4 x i32> @llvm.bswap.v4i32(<4 x i32> %z)
  %bits = call <4 x i32> @llvm.bitreverse.v4i32(<4 x i32> %w)
  %down = ashr <4 x i32> %bytes, splat (i32 9)
  %both = xor <4 x i32> %down, %bits
  %r = add <4 x i32> %both, %z
  ret <4 x i32> %r
}

define <8 x i16> @f_shifts(<8 x i16> %a, <8 x i16> %b, <8 x i16> %c, i16 %n) nounwind {
  %by = and <8 x i16> %b, splat (i16 15)
  %up = shl <8 x i16> %a, %by
  %down = ashr <8 x i16> %c, %by
  %few = and i16 %n, 7
  %one = insertelement <8 x i16> poison, i16 %few, i32 0
  %all = shufflevector <8 x i16> %one, <8 x i16> poison, <8 x i32> zeroinitializer
  %x = lshr <8 x i16> %up, %all
  %y = call <8 x i16> @llvm.fshl.v8i16(<8 x i16> %x, <8 x i16> %down, <8 x i16> splat (i16 5))
  %r = sub <8 x i16> %y, %up
  ret <8 x i16> %r
}

define <8 x i16> @f_widen(<16 x i8> %a, <16 x i8> %b, <8 x i16> %c) nounwind {
  %even = shufflevector <16 x i8> %a, <16 x i8> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  %odd = shufflevector <16 x i8> %b, <16 x i8> poison, <8 x i32> <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  %x = sext <8 x i8> %even to <8 x i16>
  %y = zext <8 x i8> %odd to <8 x i16>
  %up = shl <8 x i16> %x, splat (i16 3)
  %sum = call <8 x i16> @llvm.uadd.sat.v8i16(<8 x i16> %up, <8 x i16> %c)
  %least = call <8 x i16> @llvm.smin.v8i16(<8 x i16> %sum, <8 x i16> %y)
  %apart = call <8 x i16> @llvm.ssub.sat.v8i16(<8 x i16> %least, <8 x i16> %c)
  %negated = sub <8 x i16> zeroinitializer, %apart
  %r = xor <8 x i16> %negated, %sum
  ret <8 x i16> %r
}

define <4 x i32> @f_scalars(<4 x i32> %a, <4 x i32> %b, i32 %x, i32 %y) nounwind {
  %x1 = insertelement <4 x i32> poison, i32 %x, i32 0
  %xs = shufflevector <4 x i32> %x1, <4 x i32> poison, <4 x i32> zeroinitializer
  %y1 = insertelement <4 x i32> poison, i32 %y, i32 0
  %ys = shufflevector <4 x i32> %y1, <4 x i32> poison, <4 x i32> zeroinitializer
  %sum = add <4 x i32> %a, %xs
  %less = sub <4 x i32> %b, %ys
  %five = mul <4 x i32> %sum, splat (i32 5)
  %held = call <4 x i32> @llvm.sadd.sat.v4i32(<4 x i32> %less, <4 x i32> %xs)
  %steps = add <4 x i32> %ys, <i32 0, i32 2, i32 4, i32 6>
  %mixed = xor <4 x i32> %five, %held
  %r = sub <4 x i32> %mixed, %steps
  ret <4 x i32> %r
}

define i32 @f_lanes(<4 x i32> %a, <8 x i16> %b, <16 x i8> %c, i32 %n) nounwind {
  %word = extractelement <4 x i32> %a, i32 3
  %half = extractelement <8 x i16> %b, i32 5
  %byte = extractelement <16 x i8> %c, i32 9
  %x = sext i16 %half to i32
  %y = zext i8 %byte to i32
  %least = call i32 @llvm.vector.reduce.smin.v4i32(<4 x i32> %a)
  %field = lshr i32 %word, 7
  %bits = and i32 %field, 1023
  %turned = call i32 @llvm.fshl.i32(i32 %n, i32 %n, i32 11)
  %s = add i32 %x, %bits
  %t = xor i32 %s, %turned
  %u = sub i32 %t, %y
  %r = add i32 %u, %least
  ret i32 %r
}

define i64 @f_long(i64 %a, i64 %b, <2 x i64> %c) nounwind {
  %high = extractelement <2 x i64> %c, i32 1
  %by = and i64 %b, 63
  %up = shl i64 %a, %by
  %down = ashr i64 %high, 13
  %sum = add i64 %up, %down
  %less = icmp ult i64 %sum, %b
  %difference = sub i64 %sum, %a
  %r = select i1 %less, i64 %sum, i64 %difference
  ret i64 %r
}

define <4 x i32> @f_singles(<4 x float> %a, <4 x float> %b, <4 x i32> %c) nounwind {
  %size = call <4 x float> @llvm.fabs.v4f32(<4 x float> %a)
  %negated = fneg <4 x float> %b
  %x = bitcast <4 x float> %size to <4 x i32>
  %y = bitcast <4 x float> %negated to <4 x i32>
  %signed = sitofp <4 x i32> %c to <4 x float>
  %unsigned = uitofp <4 x i32> %y to <4 x float>
  %z = bitcast <4 x float> %signed to <4 x i32>
  %w = bitcast <4 x float> %unsigned to <4 x i32>
  %s = sub <4 x i32> %x, %z
  %t = xor <4 x i32> %s, %w
  %r = call <4 x i32> @llvm.umax.v4i32(<4 x i32> %t, <4 x i32> %y)
  ret <4 x i32> %r
}

define <16 x i8> @f_halving(<16 x i8> %a, <16 x i8> %b, <16 x i8> %c) nounwind {
  %x = call <16 x i8> @llvm.arm.mve.vhadd.v16i8(<16 x i8> %a, <16 x i8> %b, i32 1)
  %y = call <16 x i8> @llvm.arm.mve.vrhadd.v16i8(<16 x i8> %x, <16 x i8> %c, i32 0)
  %z = call <16 x i8> @llvm.arm.mve.vhsub.v16i8(<16 x i8> %y, <16 x i8> %a, i32 0)
  %w = call <16 x i8> @llvm.arm.mve.vcls.v16i8(<16 x i8> %b)
  %v = call <16 x i8> @llvm.arm.mve.vsri.v16i8(<16 x i8> %z, <16 x i8> %c, i32 3)
  %u = call <16 x i8> @llvm.arm.mve.vrshr.imm.v16i8(<16 x i8> %v, i32 2, i32 1)
  %t = call <16 x i8> @llvm.arm.mve.vqshl.imm.v16i8(<16 x i8> %w, i32 5, i32 0)
  %s = add <16 x i8> %u, %t
  %r = xor <16 x i8> %s, %y
  ret <16 x i8> %r
}

define void @f_interleave(ptr %p, ptr %q, <8 x i16> %a) nounwind {
  %from = getelementptr i8, ptr %p, i32 5
  %bytes = load <8 x i8>, ptr %from, align 1
  %x = sext <8 x i8> %bytes to <8 x i16>
  %next = getelementptr i8, ptr %p, i32 34
  %y = load <8 x i16>, ptr %next, align 2
  %sum = add <8 x i16> %x, %a
  %difference = sub <8 x i16> %y, %sum
  %both = shufflevector <8 x i16> %sum, <8 x i16> %difference, <16 x i32> <i32 0, i32 8, i32 1, i32 9, i32 2, i32 10, i32 3, i32 11, i32 4, i32 12, i32 5, i32 13, i32 6, i32 14, i32 7, i32 15>
  store <16 x i16> %both, ptr %q, align 2
  ret void
}

define <4 x i32> @f_predicates(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c, i32 %n) nounwind {
  %first = call <4 x i1> @llvm.arm.mve.vctp32(i32 %n)
  %above = icmp ugt <4 x i32> %a, %b
  %either = xor <4 x i1> %first, %above
  %sum = add <4 x i32> %a, %c
  %x = select <4 x i1> %either, <4 x i32> %sum, <4 x i32> %b
  %negative = icmp slt <4 x i32> %x, zeroinitializer
  %ones = sext <4 x i1> %negative to <4 x i32>
  %y = xor <4 x i32> %ones, %c
  %r = sub <4 x i32> %y, %x
  ret <4 x i32> %r
}
