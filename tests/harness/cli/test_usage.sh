#!/bin/bash
# Help, options, and one clear message for each kind of bad input.
# shellcheck disable=SC2016
. tests/support/lib.sh
adds=tests/inputs/two-adds.mir
pair=tests/inputs/pair.ll

# refused MESSAGE ARGUMENTS...
refused() {
  run 2 lowproof "${@:2}"
  err_has "$1"
  equal "$(grep -c error: "$err")" 1
}

run 0 lowproof -version
out_has 'lowproof 0.'
run 2 lowproof
run 0 lowproof --help
mapfile -t commands < <(sed -n '/^commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' "$out")
for command in "${commands[@]}"; do
  run 0 lowproof "$command" -help
  equal "$(sed -n '/^examples:/,$p' "$out" | grep -c -m1 "lowproof $command")" 1
done

run 0 lowproof prove -json -timeout=5 --jobs 1 $pair
json_is .verdict proved
refused "unknown command 'proof'" proof
refused 'unknown option --jsn' prove --jsn
refused "--jobs needs a whole number from 1" prove --jobs 0
refused "--timeout needs a number of seconds, not 'nan'" prove --timeout nan
refused '--function needs a value' prove --function
refused '--before and --after go together' prove --before $adds
refused 'no such file, folder or catalog entry' prove uaddsat
refused "$tmp/none.mir: error:" prove "$tmp/none.mir"
refused "no function named 'other'" prove $pair --function other
refused 'install the package llvm-99' prove $adds --llc llc-99
refused 'cannot write' prove $pair --junit "$tmp/none/junit.xml"
mkdir "$tmp/empty"
refused 'has no .mir, .ll or .bc file' prove "$tmp/empty"
grep -v RUN: $adds >"$tmp/bare.mir"
refused 'no RUN line' prove "$tmp/bare.mir"
run 2 env PATH=/nowhere "$LOWPROOF" prove $adds
err_has 'install llvm-22'

sed 's/%4:_(s7) = /%4:_(s7 = /' $adds >"$tmp/bad.mir"
refused "$tmp/bad.mir:17:" prove --before "$tmp/bad.mir" --after $adds
grep -qx ' *^' "$err" || fail 'no caret'
if command -v llc-22 >/dev/null; then refused "$tmp/bad.mir:17:" prove "$tmp/bad.mir"; fi
sed 's/mul i8/mull i8/' $pair >"$tmp/bad.ll"
refused "$tmp/bad.ll:2:8: error:" prove "$tmp/bad.ll"

run 0 lowproof eval $adds --function legal --set '$vgpr0=0xffffffff' --set '$vgpr1=3' --json
json_is '.outputs["$vgpr0"]' 0x2
run 0 lowproof eval $pair --function tgt --set %x=3
grep -q 'output .* = 0x18' "$out" || fail 'wrong output'
refused 'narrow, legal' eval $adds
refused 'NAME=VALUE' eval $pair --set %x
refused '%z' eval $pair --set %z=1

run 0 lowproof list --json
json_is 'select(.name == "uaddsat-carry") | .wrong | length > 0' true
run 0 lowproof list --ops
out_has G_UADDSAT
out_has 'assumes: '

run 0 lowproof prove $pair --emit-smt2
out_has '(check-sat)'
run 0 lowproof prove $pair --baseline
