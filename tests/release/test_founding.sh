#!/bin/bash
# LLVM's own tests of the four founding lowerings.
. tests/support/lib.sh
need_shared
need llc-22 llc-14 opt-22
founding=$shared/llvm-tests/founding

for llc in llc-22 llc-14; do
  run 0 lowproof prove --json --timeout 300 --llc $llc "$founding/uaddsat.mir"
  equal "$(wc -l <"$out")" 33
  (($(grep -c '"verdict":"proved"' "$out") >= 27)) || fail 'too few are proved'
  run 0 lowproof prove --json --timeout 300 --llc $llc "$founding/waterfall.ll"
  equal "$(grep -c '"verdict":"proved"' "$out")" 10
done
run 0 lowproof prove --json --timeout 300 --opt opt-22 "$founding/msaa.ll"
equal "$(grep -cE '"verdict":"(proved|unchanged)"' "$out")" 75
run 3 lowproof prove --llc llc-22 "$founding/tail-predication.ll"
out_has "Unknown command line argument '-disable-mve-tail-predication=false'"
