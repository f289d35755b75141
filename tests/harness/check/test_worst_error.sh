#!/bin/bash
# The worst error of an approximate result, and the verdicts that follow from it.
. tests/support/lib.sh
need llc-22

# check STATUS FUNCTION VERDICT LEAST MOST: the verdict, and the bounds on max_ulp.
check() {
  run "$1" lowproof prove --json --llc llc-22 --function "$2" tests/inputs/approximate.ll
  json_is .verdict "$3"
  json_is ".max_ulp >= $4 and .max_ulp <= $5" true
}

check 3 exp unsupported 1 2
json_is '.max_ulp_at | has("%x")' true
check 3 exp_half unsupported 0.49 0.51
json_is .max_ulp_exhaustive true
check 3 log unsupported 1 3
check 3 log2_stored unsupported 0.99 1
check 3 sin unsupported 1e6 5e9
check 3 divide unsupported 0.5 0.51
check 3 divide_bounded unsupported 1 2.5
out_has "within its stated bound"

# The logarithm of a negative base is a NaN, which only a fast-math flag excuses.
check 1 pow refuted 4e9 5e9
check 3 pow_afn unsupported 4e9 5e9

# halves BODY: a function of two halves that gives %r.
halves() { printf 'define half @f(half %%x, half %%y) {\n%s\n  ret half %%r\n}\n' "$1"; }
pair() {
  halves "$2" >"$tmp/before.ll"
  halves "$3" >"$tmp/after.ll"
  run "$1" lowproof prove --json --before "$tmp/before.ll" --after "$tmp/after.ll"
}
by_third='%r = fmul half %x, 0xH3555'
pair 0 '%r = fdiv half %x, 3.0, !fpmath !{float 1.0}' "$by_third"
json_is .verdict proved
pair 1 '%r = fdiv half %x, 3.0, !fpmath !{float 0.625}' "$by_third"
json_is .verdict refuted

# The error of an operand is not charged to the operation that takes it.
pair 3 '%q = fdiv half %x, 3.0, !fpmath !{float 2.5}
  %r = fdiv half %q, 5.0, !fpmath !{float 0.5}' '%q = fmul half %x, 0xH3555
  %r = fdiv half %q, 5.0'

# One value may err, but not in two ways at once.
pair 3 '%q = fdiv half %x, 3.0, !fpmath !{float 1.0}
  store volatile half %q, ptr inttoptr (i64 64 to ptr)
  %r = fadd half %q, -0.0' '%q = fdiv half %x, 3.0
  store volatile half %q, ptr inttoptr (i64 64 to ptr)
  %r = fmul half %x, 0xH3555'

# The frozen poison may be an infinity, whose cosine is the NaN that comes out.
cat >"$tmp/frozen.mir" <<'END'
# RUN: llc -mtriple=amdgcn -run-pass=legalizer %s -o -
---
name: f
body: |
  bb.0:
    %0:_(s32) = COPY $vgpr0
    %1:_(s16) = G_TRUNC %0
    %2:_(s16) = G_FREEZE %1
    %3:_(s16) = G_FCOS %2
    %4:_(s32) = G_ZEXT %3
    $vgpr0 = COPY %4
...
END
run 3 lowproof prove --llc llc-22 "$tmp/frozen.mir"
