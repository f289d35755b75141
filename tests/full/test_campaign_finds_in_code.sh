#!/bin/bash
# Campaigns on IR, with no seeds given, find wrong machine code in older releases and in the
# founding lowerings.
. tests/support/lib.sh
need llc-14 llc-22

# causes NAME FLAGS...: runs a campaign, and leaves its groups of wrong values in $tmp/NAME.json.
causes() {
  run 1 lowproof campaign "$tmp/$1" --no-mir --no-catalog "${@:2}"
  run 1 lowproof triage "$tmp/$1" --out "$tmp/$1-reports" --no-versions --json
  jq -c 'select(.class == "wrong value")' "$out" >"$tmp/$1.json"
  jq -r '"\(.title)\t\(.corpus // "-")"' "$tmp/$1.json"
}

causes old --llc llc-14 --target aarch64 --target riscv64 --time 600
jq -r 'select(.pass != "legalizer") | .reproducer' "$tmp/old.json" |
  xargs grep -ho -m 1 -e '-mtriple=[a-z0-9]*' >"$out"
out_has aarch64
out_has riscv64
(($(wc -l <"$out") >= 5)) || fail 'too few causes outside the legalizer'

causes msaa --llc llc-22 --target amdgcn --opcode 'msaa*' --time 60
grep -q 'msaa-mixed-dmask' "$tmp/msaa.json" || fail 'the merge of two channel masks is not found'

need llc-19
causes tail --llc llc-19 --target thumbv8.1m.main --opcode 'tail-*' --time 120
grep -qE 'mve-(live-out-lanes|loop-start)' "$tmp/tail.json" || fail 'no fault of tail predication is found'
