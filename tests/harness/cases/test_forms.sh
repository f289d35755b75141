#!/bin/bash
# Each form of `prove` finds its cases, and the replay of each form's refutation shows its values.
. tests/support/lib.sh
need llc-22 opt-22 llc-14
adds=tests/inputs/two-adds.mir
floor=tests/inputs/floor.mir
pipeline=tests/inputs/pipeline.ll

# The first refutation in $out replays, with nothing on standard input.
replays() {
  local case values='{inputs, expected, actual}'
  case=$(jq -sc 'map(select(.verdict == "refuted"))[0]' "$out")
  run 0 bash -c "$(jq -er .replay <<<"$case") --json" </dev/null
  equal "$(jq -cS "$values" "$out")" "$(jq -cS ".counterexample | $values" <<<"$case")"
  json_is '.expected == .actual' false
}

run 0 lowproof prove --json $adds
json_is '.function + ":" + .verdict' 'narrow:proved legal:unchanged narrow:proved legal:unchanged'
json_is '.config | split(" ")[1]' '-mcpu=tahiti -mcpu=tahiti -mcpu=gfx900 -mcpu=gfx900'
run 0 lowproof prove --json $adds --function narrow --run-line 2 --llc llc-14
json_is '.verdict + .compiler[3:6]' 'proved 14'

cp $floor "$tmp/it's a \$file.mir"
run 1 lowproof prove --llc llc-22 --json "$tmp/it's a \$file.mir"
replays
run 0 lowproof prove --llc llc-22 $floor --target amdgcn:gfx900
run 1 lowproof prove --llc llc-22 --json $floor -- -march amdgcn -mcpu=tahiti -run-pass legalizer
replays

# Two files, of which one may be a pipe.
llc-22 -mtriple=amdgcn -mcpu=tahiti -run-pass=legalizer $adds -o "$tmp/after.mir"
run 0 lowproof prove --json --before $adds --after "$tmp/after.mir"
json_is .verdict 'proved unchanged'
sed 's/G_ADD/G_SUB/' "$tmp/after.mir" >"$tmp/wrong.mir"
run 1 lowproof prove --json --before $adds --after - <"$tmp/wrong.mir"
json_is .verdict 'refuted refuted'
replays
run 1 lowproof prove --json --before <(cat $adds) --after <(cat "$tmp/wrong.mir")
replays
run 1 lowproof prove --json --before $adds --after <(sed 's/G_ADD %0/G_ADD %77/' "$tmp/after.mir")
json_is .verdict 'invalid invalid'
run 3 lowproof prove --json --before $adds --after <(sed 's/name: legal/name: other/' $adds)
json_is .verdict 'unchanged unsupported'

run 0 lowproof prove --json tests/inputs/pair.ll
json_is '.function + ":" + .verdict' src:proved
run 1 lowproof prove --json - < <(sed 's/%x, 3/%x, 2/' tests/inputs/pair.ll)
replays

# CHECK lines need no compiler.
run 0 env PATH=/nowhere "$LOWPROOF" prove --checks --json $adds
json_is '.config + ":" + .verdict' 'CHECK:proved CHECK:skipped GFX9:skipped GFX9:skipped'
sed '/CHECK/s/G_ADD/G_XOR/' $adds >"$tmp/checks.mir"
run 1 lowproof prove --checks --json "$tmp/checks.mir"
replays

run 1 lowproof prove --json --wrong uaddsat-umin
json_is 'select(.verdict != "refuted" or .lowering != "uaddsat-umin")' ''
replays

# From IR: opt, one pass of llc, and a dump at the wrong stage.
run 0 lowproof prove --json $pipeline --run-line 2
json_is .verdict proved
run 0 lowproof prove --json $pipeline --run-line 1 --pass legalizer
json_is .verdict proved
run 0 lowproof prove --json $pipeline -- -mtriple=aarch64 -global-isel -stop-after=legalizer
json_is .verdict proved
run 3 lowproof prove $pipeline --run-line 1 --pass amdgpu-regbank-combiner
out_has 'not in this pipeline'
run 3 lowproof prove $pipeline -- -mtriple=aarch64 -unheard-of
out_has 'Unknown command line argument'

# A folder comes out in the same order on any number of threads.
mkdir -p "$tmp/suite/inner"
cp $adds "$tmp/suite/b.mir"
cp tests/inputs/pair.ll "$tmp/suite/inner/a.ll"
grep -v RUN: $floor >"$tmp/suite/a.mir"
ln -s .. "$tmp/suite/inner/loop"
for jobs in 1 4; do
  run 0 lowproof prove --json --jobs $jobs "$tmp/suite"
  json_is .verdict 'skipped proved unchanged proved unchanged proved'
done
err_has '3 proved, 2 unchanged, 1 skipped'

# A file as an editor on Windows may save it.
printf '\xef\xbb\xbf%s' "$(sed 's/$/\r/' $adds)" | head -c -1 >"$tmp/saved.mir"
run 0 lowproof prove --json "$tmp/saved.mir"
json_is .verdict 'proved unchanged proved unchanged'

# Input past a limit never reaches the compiler.
sed 's/s7/s9999999/' $adds >"$tmp/wide.mir"
sed 's/i8/i999999/g' $pipeline >"$tmp/wide.ll"
for file in "$tmp"/wide.{mir,ll}; do
  run 2 lowproof prove "$file"
  err_has 'wider than the limit'
done

# A flag that allows other float results is no ground for a refutation.
cat >"$tmp/fused.mir" <<'END'
# RUN: llc -mtriple=amdgcn -mcpu=gfx906 -run-pass=amdgpu-prelegalizer-combiner -fp-contract=fast %s -o -
---
name: f
body: |
  bb.0:
    %0:_(s32) = COPY $vgpr0
    %1:_(s32) = COPY $vgpr1
    %2:_(s32) = G_FMUL %0, %0
    %3:_(s32) = G_FADD %2, %1
    $vgpr0 = COPY %3
END
sed '/G_FMUL/d; s/G_FADD %2,/G_FMA %0, %0,/' "$tmp/fused.mir" >"$tmp/fma.mir"
run 0 lowproof prove --json --before "$tmp/fused.mir" --after "$tmp/fma.mir"
run 0 lowproof prove --json --llc llc-14 "$tmp/fused.mir"
json_is .method contraction+rewriting
run 3 lowproof prove --json --after "$tmp/fma.mir" \
  --before <(sed 's/-fp-contract=fast/-enable-no-nans-fp-math/' "$tmp/fused.mir")
json_is .reason approximate
run 1 lowproof prove --before <(sed 's/=fast/=off/' "$tmp/fused.mir") --after "$tmp/fma.mir"

# A function of copies alone is generic MIR too.
echo 'define i32 @f(i32 %x) { ret i32 %x }' >"$tmp/copy.ll"
run 0 lowproof prove --json --target aarch64 --pass aarch64-prelegalizer-combiner "$tmp/copy.ll"
json_is .verdict unchanged

# A RUN line that cannot be read is bad input, and the others still get their verdicts.
{
  echo "# RUN: llc '-mcpu=tahiti %s"
  cat tests/inputs/two-adds.mir
} >"$tmp/quote.mir"
run 2 lowproof prove "$tmp/quote.mir"
err_has 'quote.mir:1:1: error: a quote is not closed'
out_has proved
run 2 lowproof prove --checks "$tmp/quote.mir"
err_has 'quote.mir:1:1: error: a quote is not closed'

# On this file LLVM's verifier would end the process. What it had allocated by then is not freed.
cat >"$tmp/collector.ll" <<'END'
define ptr addrspace(1) @f(ptr addrspace(1) %p) gc "unknown" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0,
    ptr elementtype(void ()) null, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %p)]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  ret ptr addrspace(1) %r
}
END
ASAN_OPTIONS=detect_leaks=0 run 2 lowproof prove --before "$tmp/collector.ll" --after "$tmp/collector.ll"
err_has 'collector.ll:1:1: error: invalid IR: unsupported GC: unknown'
