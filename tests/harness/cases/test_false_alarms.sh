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

is_unsupported "a descriptor that is not the IR's" -mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti <<'END'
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
