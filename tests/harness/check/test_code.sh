#!/bin/bash
# Runs the IR and assembly in code/*.txt, or in the files given. A case is:
#
#   == what it shows ; options for prove
#   the IR of @f
#   --
#   the assembly, without its label, or MIR without its name
#   -- VERDICT [words of the method or reason] [; a sed script that changes the assembly first]
#
# with any number of the last kind of line.
. tests/support/lib.sh
need llvm-mc-22 jq

expect() {
  local wanted=${1%% ; *} script='' options after=$tmp/f.s head=f:
  [[ $1 != *' ; '* ]] || script=${1#* ; }
  [[ $assembly != *'body: |'* ]] || after=$tmp/f.mir head=$'---\nname: f'
  printf '%s\n%s' "$head" "$assembly" >"$tmp/right.s"
  sed -E "$script" "$tmp/right.s" >"$after"
  [[ -z $script ]] || ! cmp -s "$tmp/right.s" "$after" || fail "$title: $script changes nothing"
  printf '%s' "$ir" >"$tmp/f.ll"
  read -ra options <<<"${title#* ; }"
  lowproof prove --json --timeout 60 --function f --before "$tmp/f.ll" --after "$after" \
    "${options[@]}" >"$out" 2>"$err" || true
  local got verdict words
  read -r verdict words <<<"$wanted"
  got=$(jq -r '[.verdict, .method, .reason] | map(. // "") | join(" ")' "$out")
  [[ $got == "$verdict "*"$words"* ]] || failures+=$'\n'"$title: $1: got $got"
  checked=$((checked + 1))
}

checked=0 failures=''
(($#)) || set -- tests/harness/check/code/*.txt
while IFS= read -r line; do
  case $line in
  '== '*) title=${line#== } ir='' assembly='' part=ir ;;
  '--') part=assembly ;;
  '-- '*) expect "${line#-- }" ;;
  *) if [[ $part == ir ]]; then ir+=$line$'\n'; else assembly+=$line$'\n'; fi ;;
  esac
done < <(cat "$@")
((checked)) || fail "no case was run"
[[ -z $failures ]] || fail "$failures"
