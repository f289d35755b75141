#!/bin/bash
# A night says what is new and what is fixed since the one before, and which of it IR reaches.
. tests/support/lib.sh
need llc-22 jq

# with_fault SCRIPT: a compiler whose assembly goes through sed.
with_fault() {
  printf '%s\n' '#!/bin/bash' 'set -o pipefail' "llc-22 \"\$@\" | sed -E '$1'" >"$tmp/llc"
  chmod +x "$tmp/llc"
}
night() {
  ci/nightly "$tmp/night" "$tmp/llc" --target riscv64::+m --no-libfuzzer --no-afl --opcode xor \
    --opcode mul --pass selectiondag --depth 6 --timeout 5
}

with_fault 's/^\txor\t/\tor\t/'
run 1 night
out_has '1 new, 0 fixed, 0 still failing'
run 0 night
out_has '0 new, 0 fixed, 1 still failing'
with_fault 's/^\tmul\t/\tadd\t/'
run 1 night
out_has '1 new, 1 fixed, 0 still failing'
[[ -s $tmp/night/report.html ]] || fail 'there is no page'

run 1 lowproof triage corpus/bugs/{fceil-f64,bswap-s64}.mir --llc llc-22 --no-versions \
  --out "$tmp/reports" --json
json_is '.harm, .known' 'wrong integer true sign of zero true'
run 1 lowproof prove --llc llc-22 "$(jq -r .ir_reproducer "$out" | sed -n 1p)"
