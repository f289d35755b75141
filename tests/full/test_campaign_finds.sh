#!/bin/bash
# Whole campaigns of five minutes, with no hint, find the known bugs of llc 22. Then the longer
# forms of the ordinary campaign tests.
. tests/support/lib.sh
. tests/support/campaign.sh
need llc-22 sqlite3

# finds TARGET CONDITION...: the campaign refutes a program that meets each SQL condition.
finds() {
  local target=$1 condition
  shift
  run 1 lowproof campaign "$tmp/$target" --llc llc-22 --target "$target" --time 300
  for condition; do
    [[ $(query "$tmp/$target" "SELECT 1 FROM findings WHERE verdict = 'refuted' AND $condition") ]] ||
      fail "on $target, no finding has $condition"
  done
}
finds amdgcn:tahiti "opcodes = 'G_FFLOOR'" "opcodes = 'G_FCEIL'"
finds riscv64 "opcodes = 'G_BSWAP'"
finds aarch64 "opcodes = 'G_ADD' AND text LIKE '%nuw G_ADD%'"

KILLS=100 bash tests/release/test_campaign_survival.sh
SCALE=20 "$(dirname "$LOWPROOF")/tests/harness_campaign_generate"
