#!/bin/bash
# A refutation, crash, hang or invalid output names the first pass that goes wrong.
# shellcheck disable=SC2016
. tests/support/lib.sh
need llc-22 llc-14 opt-22

# The values of the refutation in $out come back from its replay.
replays() {
  local case
  case=$(<"$out")
  run 0 bash -c "$(jq -er .replay <<<"$case") --json"
  equal "$(jq -cS .actual "$out")" "$(jq -cS .counterexample.actual <<<"$case")"
}

# One of several listed passes.
run 1 lowproof prove --llc llc-22 --json tests/inputs/floor.mir -- -mtriple=amdgcn -mcpu=tahiti \
  -run-pass=amdgpu-prelegalizer-combiner,legalizer,amdgpu-postlegalizer-combiner
json_is '.pass, (.pass_before | contains("G_FFLOOR")), (.pass_after | contains("fract"))' \
  'legalizer true true'
run 1 lowproof prove --opt opt-22 --json corpus/bugs/msaa-mixed-dmask.ll -- -mtriple=amdgcn-amd-amdpal \
  -mcpu=gfx1150 -passes=dce,amdgpu-image-intrinsic-opt,early-cse
json_is .pass amdgpu-image-intrinsic-opt

# A RUN line that stops after a later pass, which is itself right.
cat >"$tmp/floor.ll" <<'END'
; RUN: llc -mtriple=amdgcn -mcpu=tahiti -global-isel -stop-after=regbankselect %s -o -
define double @f(double %x) {
  %r = call double @llvm.floor.f64(double %x)
  ret double %r
}
END
run 1 lowproof prove --llc llc-22 --json "$tmp/floor.ll"
json_is .pass legalizer
replays
run 0 lowproof prove --llc llc-22 --pass regbankselect "$tmp/floor.ll"

run 1 lowproof prove --llc llc-22 --json corpus/bugs/buffer-store-divergent-offset.ll
json_is .pass amdgpu-regbanklegalize

# And one at which the IR translator is wrong: llc 14 zero-extends a bool that is returned as signext.
printf 'define signext i1 @f(i1 %%x) {\n ret i1 %%x\n}\n' >"$tmp/bool.ll"
run 1 lowproof prove --llc llc-14 --json "$tmp/bool.ll" -- -mtriple=aarch64 -global-isel -stop-after=legalizer
json_is .pass irtranslator
replays

# A pass on IR that has a fault of its own, a false inbounds, is not blamed for a later one.
run 1 lowproof prove --llc llc-22 --json corpus/bugs/overflow-mask.ll
json_is .pass aarch64-isel

# The verifier objects some passes later.
run 1 lowproof prove --llc llc-22 --json corpus/bugs/amdgpu-phi-v6i24.ll
json_is .pass amdgpu-late-codegenprepare

# A kernel's MIR has no descriptor, and says by itself where its arguments are.
run 1 lowproof prove --llc llc-22 --json corpus/bugs/gisel-addr64-offset.ll
json_is '.pass | startswith("instruction-select")' true

# Instruction selection, which llc 14 calls amdgpu-isel on every target.
run 1 lowproof prove --llc llc-14 tests/inputs/saturating.ll
out_has 'pass      amdgpu-isel  (AArch64 Instruction Selection)'
out_has 'llvm.usub.sat'
out_has 'SUBSWri'

cat >"$tmp/foreign.ll" <<'END'
define i32 @fine(i32 %x) {
  ret i32 %x
}
define i32 @f(i32 %x) {
  %r = call i32 @llvm.aarch64.crc32w(i32 %x, i32 %x)
  ret i32 %r
}
END
run 1 lowproof prove --llc llc-22 --json --function f "$tmp/foreign.ll" -- -mtriple=powerpc64le
json_is '.verdict, .pass, (.pass_before | contains("crc32w"))' 'crash ppc-isel true'

# MIR on its way to assembly.
run 1 lowproof prove --llc llc-22 --json --compile-timeout 1 corpus/bugs/uaddsat-v4s8.mir -- \
  -mtriple=amdgcn -mcpu=tahiti -global-isel -start-before=legalizer
json_is '.verdict, .pass' 'hang legalizer'

# A refutation of machine code says where its arguments are, and its replay shows the same.
printf 'define i8 @f(i8 signext %%x) {\n%%s = ashr i8 %%x, 7\nret i8 %%s\n}\n' >"$tmp/sign.ll"
run 1 lowproof prove --json --target riscv64 --before "$tmp/sign.ll" --after <(printf 'f:\nli a0, 0\nret\n')
json_is '.counterexample | .inputs."%x", .passed."$x10"' '0x80 0xffffffffffffff80'
run 0 bash -c "$(jq -r .replay "$out")"
out_has 'passed    $x10 = 0xffffffffffffff80  (%x)'

# A crash on IR that only the compiler under test can read.
printf '%s\n' '@g = global i32 0' 'define i32 @f() {' \
  '%r = call i32 @llvm.aarch64.crc32w(i32 0, i32 udiv (i32 7, i32 ptrtoint (i32* @g to i32)))' \
  'ret i32 %r }' 'declare i32 @llvm.aarch64.crc32w(i32, i32)' >"$tmp/old.ll"
run 1 lowproof prove --llc llc-14 --json "$tmp/old.ll" -- -mtriple=powerpc64le
json_is '.verdict, .pass' 'crash amdgpu-isel'
run 2 lowproof prove --llc llc-22 "$tmp/old.ll" -- -mtriple=powerpc64le
