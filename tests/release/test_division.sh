#!/usr/bin/env bash
# llc's own integer division is proved by error analysis, and refuted without its last correction.
. tests/support/lib.sh
need llc-22

# divisions TYPE FIRST SECOND: the four opcodes on those registers.
divisions() {
  for opcode in UDIV UREM SDIV SREM; do
    cat <<MIR
---
name: ${opcode}_$1
body: |
  bb.0:
    %x:_($1) = COPY \$$2
    %y:_($1) = COPY \$$3
    %r:_($1) = G_$opcode %x, %y
    \$$2 = COPY %r
...
MIR
  done
}
divisions s32 vgpr0 vgpr1 >"$tmp/before.mir"
divisions s64 vgpr0_vgpr1 vgpr2_vgpr3 >>"$tmp/before.mir"
llc-22 -mtriple=amdgcn -mcpu=gfx900 -run-pass=legalizer "$tmp/before.mir" -o "$tmp/after.mir"

prove() {
  lowproof prove --json --jobs 1 --timeout 1200 --target amdgcn:gfx900 --before "$tmp/before.mir" "$@"
}

run 0 prove --after "$tmp/after.mir"
json_is '.method | contains("error-analysis")' 'true true true true true true true true'
out_has "is not above the correctly rounded reciprocal"

sed -E 's/(%r:_\(s..\) = )G_SELECT .*, (%[0-9]+)$/\1COPY \2/' "$tmp/after.mir" >"$tmp/wrong.mir"
for function in UDIV_s32 UREM_s32 UDIV_s64 UREM_s64; do
  run 1 prove --after "$tmp/wrong.mir" --function "$function"
  json_is .verdict refuted
done

# Narrow integers are divided as floats, which is right up to 23 bits.
narrow() {
  echo '; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -stop-after=amdgpu-codegenprepare %s -o -'
  for opcode in "${@:2}"; do
    printf 'define %s @%s(%s %%a, %s %%b) {\n' "$1" "$opcode" "$1" "$1"
    printf '  %%r = %s %s %%a, %%b\n  ret %s %%r\n}\n' "$opcode" "$1" "$1"
  done
}
narrow i23 udiv urem sdiv srem >"$tmp/right.ll"
run 0 lowproof prove --json --jobs 1 --timeout 1200 --llc llc-22 "$tmp/right.ll"
json_is .verdict 'proved proved proved proved'
narrow i24 udiv >"$tmp/wrong.ll"
run 1 lowproof prove --json --timeout 1200 --llc llc-22 "$tmp/wrong.ll"
json_is .verdict refuted
