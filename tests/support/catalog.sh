# shellcheck shell=bash disable=SC2154
# Checks of catalog entries, for tests that have read lib.sh.

quick_entries=()
# The first two run 2^32 inputs for a proof, and the loops take seconds to refute.
slow_entries=(fdiv16 fsqrt32 tail-predication waterfall)
for model in lowerings/*/model.c; do
  entry=$(basename "$(dirname "$model")")
  [[ " ${slow_entries[*]} " == *" $entry "* ]] || quick_entries+=("$entry")
done

expected_verdict() {
  if grep -q only_tested "lowerings/$1/model.c"; then echo tested; else echo proved; fi
}

# verdicts_are VERDICT: there are cases in $out, and each has this verdict.
verdicts_are() { equal "$(jq -r .verdict "$out" | sort -u)" "$1"; }

check_after_refines_before() {
  local entry
  for entry; do
    run 0 lowproof prove --json --allow-unproved "$entry"
    verdicts_are "$(expected_verdict "$entry")"
  done
}

check_mistakes_are_refuted() {
  local entry
  for entry; do
    run 1 lowproof prove --json --wrong "$entry"
    verdicts_are refuted
    equal "$(wc -l <"$out")" "$(find "lowerings/$entry" -name 'wrong-*' | wc -l)"
  done
}

# What the installed compiler makes of `before` gets the same verdict as `after`, but for the two
# sequences that need a better estimate than the hardware promises.
check_compiler_refines_before() {
  local entry verdict
  for entry; do
    verdict=$(expected_verdict "$entry")
    [[ $entry != @(fdiv64|fsqrt64) ]] || verdict=unsupported
    run 0 lowproof prove --json --allow-unproved --timeout 600 --llc llc-22 --opt opt-22 \
      "lowerings/$entry"/before.*
    verdicts_are "$verdict"
  done
}

# Plain z3 answers unsat once for each variant in the query that the build wrote.
check_z3_agrees() {
  local entry query
  for entry; do
    query=$(dirname "$LOWPROOF")/smt/$entry.smt2
    run 0 z3 "$query"
    equal "$(sort -u "$out")" unsat
    equal "$(wc -l <"$out")" "$(cat "lowerings/$entry"/after.* | grep -cE '^(name:|define )')"
  done
}
