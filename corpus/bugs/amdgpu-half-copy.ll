; RUN: llc -mtriple=amdgcn -mcpu=tahiti %s -o -
define i16 @f(i16 noundef %bits, i1 noundef %negate) {
entry:
  %low = and i16 %bits, 255
  %signalling = or i16 %low, 31745
  %x = bitcast i16 %signalling to half
  br i1 %negate, label %then, label %join
then:
  %y = fmul half %x, 0xHBE00
  br label %join
join:
  %z = phi half [ %y, %then ], [ %x, %entry ]
  %r = bitcast half %z to i16
  ret i16 %r
}
