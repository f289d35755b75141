#!/usr/bin/env bash
# llc's own f32 square root adds integers to a value that may be any NaN. Error analysis proves
# it but for the least denormals, which are run once that choice has been ruled out.
. tests/support/lib.sh
need llc-22 clang

cat >"$tmp/before.mir" <<'MIR'
---
name: root
body: |
  bb.0:
    liveins: $vgpr0
    %x:_(s32) = COPY $vgpr0
    %r:_(s32) = G_FSQRT %x
    $vgpr0 = COPY %r
...
MIR
llc-22 -mtriple=amdgcn -mcpu=gfx900 -run-pass=legalizer "$tmp/before.mir" -o "$tmp/after.mir"

prove() { lowproof prove --json --timeout 120 --target amdgcn:gfx900 --before "$tmp/before.mir" "$@"; }

run 0 prove --after "$tmp/after.mir"
json_is '.method | contains("error-analysis+sat+exhaustive")' true

sed 's/floatpred(ole)/floatpred(oge)/' "$tmp/after.mir" >"$tmp/wrong.mir"
run 1 prove --after "$tmp/wrong.mir"
json_is .verdict refuted

# Wrong at one denormal alone, which is found neither by chance nor by simplifying.
sed -E 's/^( *)(.vgpr0 = COPY) %r.*/\1%k:_(s32) = G_CONSTANT i32 510099633\
\1%hit:_(s1) = G_ICMP intpred(eq), %r(s32), %k\
\1%bad:_(s32) = G_SELECT %hit(s1), %x, %r\
\1\2 %bad(s32)/' "$tmp/after.mir" >"$tmp/wrong.mir"
run 1 prove --after "$tmp/wrong.mir"
json_is .verdict refuted
