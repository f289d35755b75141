; RUN: llc -mtriple=aarch64-linux-gnu %s -o -
; llc 13 to 15 drop the mask ahead of the subtraction. All but three instructions are padding.
define i32 @needle(i8 signext %level, i32 %base, i32 %k, i32* %p) {
  %m = mul i32 %k, 77
  %q = load i32, i32* %p
  %c = icmp ult i32 %m, %q
  %up = add i8 %level, 3
  %down = call i8 @llvm.usub.sat.i8(i8 %up, i8 3)
  %wide = zext i8 %down to i32
  %out = xor i32 %wide, %base
  br i1 %c, label %spill, label %join
spill:
  %s = lshr i32 %m, 3
  store i32 %s, i32* %p
  br label %join
join:
  %t = and i32 %m, %q
  %u = add i32 %out, %t
  ret i32 %u
}
declare i8 @llvm.usub.sat.i8(i8, i8)
