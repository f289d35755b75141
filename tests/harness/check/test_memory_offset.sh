#!/bin/bash
# The offset in a memory operand counts even where the address is an intrinsic's argument.
# shellcheck disable=SC2016
. tests/support/lib.sh

load_at() {
  printf '%s\n' '--- |' '  target triple = "aarch64"' '  define void @f(ptr %p) { ret void }' '...' \
    '---' 'name: f' 'body: |' '  bb.0:' '    %0:_(p0) = COPY $x0' \
    "    %1:_(s64) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.aarch64.ldaxr), %0(p0) :: (volatile load (s64) from $1)" \
    '    $x0 = COPY %1' '    RET_ReallyLR implicit $x0' '...'
}
load_at '%ir.p' >"$tmp/before.mir"
load_at '%ir.p + 64' >"$tmp/after.mir"
run 0 lowproof prove --before "$tmp/after.mir" --after "$tmp/after.mir"
run 3 lowproof prove --before "$tmp/before.mir" --after "$tmp/after.mir"
