#!/bin/bash
# Right code from llc that lowproof cannot prove is not refuted either.
. tests/support/lib.sh
need llc-22

# is_unsupported REASON FLAGS...: of the IR on standard input.
is_unsupported() {
  local reason=$1
  shift
  cat >"$tmp/f.ll"
  run 3 lowproof prove --llc llc-22 "$tmp/f.ll" -- "$@"
  out_has "$reason"
}

is_unsupported 'what a call leaves in m0' -mtriple=amdgcn-mesa-mesa3d -mcpu=fiji <<'END'
declare void @g(double)
define void @f(ptr addrspace(3) %p) {
  %x = load double, ptr addrspace(3) %p, align 4
  call void @g(double %x)
  store i32 39, ptr addrspace(3) %p
  ret void
}
END

is_unsupported "Mesa's implicit buffers" -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti <<'END'
define amdgpu_ps void @f(ptr addrspace(5) inreg %p, <4 x i32> %r) {
  %x = load i32, ptr addrspace(5) %p
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %x, <4 x i32> %r, i32 0, i32 0, i32 0)
  ret void
}
END

# GlobalISel gives up on this, and SelectionDAG returns a half in another way.
is_unsupported 'either selector' -mtriple=amdgcn -mcpu=tahiti -global-isel -global-isel-abort=0 <<'END'
define half @f(ptr addrspace(3) %p) {
  %x = load volatile double, ptr addrspace(3) %p, align 4
  %r = fptrunc double %x to half
  ret half %r
}
END

is_unsupported 'an fp128 whose place' -mtriple=thumbv8.1m.main-none-eabi <<'END'
define fp128 @f(i32 %x, fp128 %y) {
  ret fp128 %y
}
END

is_unsupported 'what a volatile load has read' -mtriple=x86_64 <<'END'
define void @f(ptr %p) {
  %x = load volatile i1, ptr %p
  store i1 %x, ptr %p
  ret void
}
END

is_unsupported 'a saved stack pointer' -mtriple=riscv64 <<'END'
define ptr @f() {
  %p = call ptr @llvm.stacksave()
  ret ptr %p
}
END

is_unsupported 'strays into a global' -mtriple=riscv64 <<'END'
@g = dso_local global i64 0, align 4
define i32 @f(ptr %p) {
  %q = getelementptr inbounds i32, ptr %p, i64 2
  store i32 0, ptr %q, align 1
  %r = load i32, ptr @g
  ret i32 %r
}
END

is_unsupported 'elements share bytes' -mtriple=riscv64 -mattr=+d <<'END'
define <4 x i31> @f(<4 x double> %x) {
  %r = fptoui <4 x double> %x to <4 x i31>
  ret <4 x i31> %r
}
END

is_unsupported 'the volatile or atomic one' -mtriple=aarch64 <<'END'
define i64 @f(i64 %x, ptr %p) {
  %old = cmpxchg weak ptr %p, i64 %x, i64 1 release acquire
  %r = load volatile i64, ptr %p
  ret i64 %r
}
END

# The address is spilled before the stack pointer gets it.
cat >"$tmp/f.ll" <<'END'
define ptr @f(i32 %n, i1 %c, ptr %p) {
  %a = alloca i8, i32 %n
  %r = select i1 %c, ptr %p, ptr %a
  ret ptr %r
}
END
run 0 lowproof prove --llc llc-22 "$tmp/f.ll" -- -mtriple=riscv64 -O0 -global-isel

# The search for a counterexample of a loop gives the pointers constant values, as spills have.
cat >"$tmp/f.ll" <<'END'
define amdgpu_kernel void @f(ptr addrspace(5) %p, i64 %n, ptr addrspace(5) %q, i32 %x) {
entry:
  br label %loop
loop:
  %a = phi i32 [%x, %entry], [%c, %loop]
  %b = load i32, ptr addrspace(5) %q, align 1
  %c = or disjoint i32 %a, %b
  %again = icmp ne i64 %n, 0
  br i1 %again, label %loop, label %end
end:
  store i32 %c, ptr addrspace(5) %p
  ret void
}
END
run 0 lowproof prove --llc llc-22 --allow-unproved --timeout 2 "$tmp/f.ll" -- -mtriple=amdgcn -mcpu=gfx1150

# The first load of the loop has the atomic's address, but computes it in another way.
cat >"$tmp/f.ll" <<'END'
define i32 @f(i7 %x, i32 %y, ptr %p) {
  %n = call i7 @llvm.cttz.i7(i7 %x, i1 true)
  %z = zext i7 %n to i32
  %i = add i32 %z, %y
  %q = getelementptr i32, ptr %p, i32 %i
  %r = atomicrmw and ptr %q, i32 %z seq_cst
  ret i32 %r
}
END
run 0 lowproof prove --llc llc-22 --allow-unproved "$tmp/f.ll" -- -mtriple=thumbv8.1m.main-none-eabi -O0

is_unsupported "Mesa's implicit buffers" -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 <<'END'
define amdgpu_ps void @f(<16 x i12> %x, ptr addrspace(1) %p) {
  store <16 x i12> %x, ptr addrspace(1) %p
  ret void
}
END

is_unsupported 'may be volatile' -mtriple=amdgcn-mesa-mesa3d -mcpu=fiji -O0 -global-isel <<'END'
define amdgpu_kernel void @f() {
  %p = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %x = load volatile i8, ptr addrspace(4) %p
  ret void
}
END

is_unsupported 'does not ask for' -mtriple=amdgcn-mesa-mesa3d -mcpu=tonga <<'END'
define amdgpu_kernel void @f(<4 x i32> %r, ptr addrspace(5) %p) {
  %x = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %r, i32 0, i32 0, i32 0)
  store i32 %x, ptr addrspace(5) %p
  ret void
}
END

is_unsupported 'outside its stack object' -mtriple=riscv64 <<'END'
define void @f(ptr byval([4 x i32]) align 4 %p, i32 %x, i1 %c) {
  br i1 %c, label %beyond, label %end
beyond:
  %q = getelementptr i8, ptr %p, i64 16
  store i32 %x, ptr %q
  br label %end
end:
  ret void
}
END

is_unsupported 'an array whose place' -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp <<'END'
declare void @g(i72, [2 x i72])
define void @f(i72 %x) {
  call void @g(i72 %x, [2 x i72] zeroinitializer)
  ret void
}
END

need llc-14
printf 'define half @f(float %%x) {\n  %%r = fptrunc float %%x to half\n  ret half %%r\n}\n' >"$tmp/f.ll"
run 3 lowproof prove --llc llc-14 "$tmp/f.ll" -- -mtriple=riscv64 -mattr=+d -target-abi=lp64d
out_has 'a routine on halves'

is_unsupported 'computed anew' -mtriple=x86_64 -O0 -fast-isel=0 <<'END'
define void @f(i32 %n) {
  %p = alloca i32, i32 %n
  store i32 0, ptr %p
  ret void
}
END

is_unsupported 'the place of a stack object' -mtriple=x86_64 -global-isel <<'END'
define ptr @f(i1 %i) {
  %a = alloca i8
  %p = getelementptr i16, ptr %a, i1 %i
  ret ptr %p
}
END

is_unsupported 'by segment' -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx90a <<'END'
define double @f(ptr %p) {
  %r = atomicrmw fadd ptr %p, double 4.0 seq_cst
  ret double %r
}
END

is_unsupported 'makes of a NaN' -mtriple=amdgcn -mcpu=fiji <<'END'
define half @f(half %x, ptr addrspace(1) %p) {
  %n = fneg half %x
  %e = call half @llvm.amdgcn.rcp.f16(half %n)
  store half %e, ptr addrspace(1) %p
  %r = fneg half %e
  ret half %r
}
END

# Doubles that need not be kept are pushed, to make room.
cat >"$tmp/f.ll" <<'END'
declare void @g(ptr)
define <4 x i32> @f(<4 x i32> %x) nounwind minsize optsize {
  %a = alloca [4 x double], align 16
  call void @g(ptr %a)
  ret <4 x i32> %x
}
END
run 0 lowproof prove --llc llc-22 "$tmp/f.ll" -- -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve

# The store cannot reach the pool from which its value is loaded.
cat >"$tmp/f.mir" <<'END'
# RUN: llc -mtriple=riscv64 -run-pass=legalizer %s -o -
---
name: f
body: |
  bb.0:
    %p:_(p0) = COPY $x10
    %x:_(s64) = G_CONSTANT i64 8388134379980577974
    G_STORE %x, %p :: (store (s64))
...
END
run 0 lowproof prove --llc llc-22 "$tmp/f.mir"
