#!/bin/bash
# A model and an entry of the user's own, with no rebuild, and under a limit on address space.
# shellcheck disable=SC2016
. tests/support/lib.sh
. tests/support/installed.sh
need clang afl-fuzz llc-22
mkdir "$tmp/my models"
model_of_manual >"$tmp/my models/right.c"
cp -r lowerings/uaddsat-umin "$tmp/mine"
cd "$tmp"
variant() { sed "$2" 'my models/right.c' >"my models/$1.c"; }

echo '#define SHIFT 1' >'my models/shift.h'
variant wraps 's/(a & b) + .*/(a + b) >> SHIFT);/; 1a #include "shift.h"'
run 1 lowproof fuzz 'my models/wraps.c' --json --out found
json_is '.verdict, .function, (.counterexample.inputs | keys[])' 'refuted u32 a b'
run 1 bash -c "$(jq -r .replay "$out")"
out_has 'expected  mean = 0x'

variant overflows 's/(a & b) + .*/& (void)((int32_t)a + (int32_t)b);/'

# refuses SCRIPT MESSAGE
refuses() {
  variant bad "$1"
  run 2 lowproof fuzz 'my models/bad.c' --out found
  err_has "$2"
}
refuses 's/uint32_t a/nonesuch a/' 'bad.c:11'
refuses 's/"a", 4/"a", 3/' '1, 2, 4 or 8 bytes'
refuses 's/INTEGER("a", 4)/INTEGERS("a", 4, 600)/' 'past the limit'
refuses 's/"u32"/"u\\"32"/' 'letters, digits'
refuses '/\.reference/d' 'lacks `reference`'
refuses '2a __attribute__((constructor)) static void die(void) { __builtin_trap(); }' 'as it starts'

(
  ulimit -v 8000000
  run 0 lowproof fuzz 'my models/right.c' --engine afl --time 1 --out limited
  out_has tested
  run 1 lowproof fuzz 'my models/overflows.c' --json --out limited
  json_is .kind sanitizer
)

# The folder gives what the built-in entry does.
for flags in --json '--json --wrong'; do
  # shellcheck disable=SC2086
  verdicts() { lowproof prove $flags "$1" 2>/dev/null | jq -r '.function + .config + .verdict' | sort || true; }
  equal "$(verdicts mine)" "$(verdicts uaddsat-umin)"
done
run 1 lowproof prove mine --mistake byte-shift
out_has '(mine, wrong-byte-shift)'
