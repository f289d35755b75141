#!/bin/bash
# A counterexample to machine code is executed, and the verdict says what came of that.
. tests/support/lib.sh
need llvm-mc-22 ld.lld-22 qemu-aarch64 qemu-riscv32 jq

# refute TARGET IR ASSEMBLY
refute() {
  printf '%s\n' "$2" >"$tmp/f.ll"
  printf 'f:\n%s\n' "$3" >"$tmp/f.s"
  run 1 lowproof prove --json --function f --target "$1" --before "$tmp/f.ll" --after "$tmp/f.s"
}
shows() { json_is "[.executed != null, (.execution | test(\"$1\"))] | all" true; }

# A value, which needs a constant from the pool.
refute riscv32 'define i32 @f() { ret i32 7 }' 'lui a0, %hi(.LCPI0_0)
lw a0, %lo(.LCPI0_0)(a0)
ret
.section .rodata
.p2align 2
.LCPI0_0: .word 9'
json_is '.executed + ": " + .execution' "under QEMU: \$x10 = 0x9"
run 1 lowproof prove --function f --target riscv32 --before "$tmp/f.ll" --after "$tmp/f.s"
out_has "executed  under QEMU: \$x10 = 0x9"

# Memory behind an argument and a global, wherever the solver put them.
refute aarch64 '@g = external global i32, align 16
define void @f(ptr %p) {
  %x = load i32, ptr @g
  store i32 %x, ptr %p
  ret void
}' 'adrp x8, g
ldr w8, [x8, :lo12:g]
add w8, w8, 1
str w8, [x0]
ret'
shows '^memory0'

# An argument of the first call, and a register that is not restored.
refute x86_64-linux-gnu 'declare void @g(i8 signext)
define void @f(i8 %a) {
  tail call void @g(i8 signext %a)
  ret void
}' 'movzbl %dil, %edi
jmp g'
shows 'rdi at the call to g'
refute x86_64-linux-gnu 'define void @f() { ret void }' 'notq %rbx
retq'
shows 'rbx, which must be preserved'
refute x86_64-linux-gnu 'define void @f(i32 %a) { ret void }' 'xorl %edx, %edx
divl %edi
retq'
shows SIGFPE

# What a run cannot show is still refuted.
refute riscv32 'declare void @g()
define i32 @f() {
  call void @g()
  ret i32 0
}' 'tail g'
json_is '.executed' null
json_is '.execution' 'the difference does not show before the call to g'

# An instruction without a meaning is never run, even where the input does not reach it.
refute riscv32 'define i32 @f() { ret i32 0 }' 'li a0, 1
ret
ecall'
json_is '.execution' 'it has ECALL'
