#!/bin/bash
# One cause gets one group where each try is slow: in hangs, float arithmetic and loops.
. tests/support/lib.sh
. tests/support/causes.sh
need llc-22

variant leading gisel-ctpop-vector 's/ctpop(.*)\)$/ctlz\1, i1 false)/; /^declare/s/ false//'
cp corpus/bugs/gisel-roundeven-vector.ll "$tmp/in"
groups_are 'gisel-ctpop-vector leading' gisel-roundeven-vector

tahiti='-mtriple=amdgcn-mesa-mesa3d -mcpu=tahiti'
body products "$tahiti" 'half @f(half %x, half %y, half %z)' \
  '%p = fmul half %x, %y' '%r = fmul half %p, %z' 'ret half %r'
cp corpus/bugs/{half-not-rounded,amdgpu-fma-half}.ll "$tmp/in"
groups_are amdgpu-fma-half 'half-not-rounded products'

# A campaign's loops are one group, though only one of them is reduced in full.
run 1 lowproof campaign "$tmp/loops" --llc llc-22 --target thumbv8.1m.main --opcode 'tail-*' --depth 40 \
  --no-afl --no-libfuzzer
run 1 lowproof triage "$tmp/loops" --no-versions --json --out "$tmp/out"
json_is 'select(.corpus == "corpus/bugs/mve-live-out-lanes.ll") | .count > 1' true
