#!/bin/bash
# Each entry's `after`, and what llc emits today, refine its `before`, and no mistake does.
. tests/support/lib.sh
. tests/support/catalog.sh
need llc-22 opt-22 z3

check_after_refines_before "${quick_entries[@]}" tail-predication waterfall
check_mistakes_are_refuted "${quick_entries[@]}"
check_compiler_refines_before "${quick_entries[@]}"
check_z3_agrees msaa-merge uaddsat-carry uaddsat-umin

# The written query can fail: z3 satisfies that of these mistakes.
for entry in fptoui msaa-merge uaddsat-carry uaddsat-umin; do
  lowproof prove "$entry" --wrong --emit-smt2 --baseline >"$tmp/wrong.smt2"
  run 0 z3 "$tmp/wrong.smt2"
  equal "$(sort -u "$out")" sat
done
