#!/bin/bash
# The model-labelled cases in ../shared/cases: pairs that are wrong or correct, and inputs on which
# released compilers are wrong. A release that is not installed is left out.
#
# usage: test_labelled_cases.sh [FOLDER...]
. tests/support/lib.sh
need_shared
need jq llc-22

misses=0
miss() {
  echo "MISS $*"
  misses=$((misses + 1))
}

# Sets $verdicts.
prove() {
  lowproof prove --json --timeout 60 "$@" >"$out" 2>"$err" </dev/null || true
  verdicts=$(jq -r .verdict "$out" | sort -u | paste -sd ' ')
}

pairs() {
  local folder=$shared/cases/verdicts name suffix label options flags wrong=0 refuted=0
  while IFS=$'\t' read -r name suffix label _ options _; do
    flags=()
    [[ $options == - ]] || read -ra flags <<<"$options"
    prove "${flags[@]}" --before "$folder/$name.before.$suffix" --after "$folder/$name.after.$suffix"
    if [[ $label == wrong ]]; then
      wrong=$((wrong + 1))
      [[ $verdicts != *refuted* ]] || refuted=$((refuted + 1))
      [[ $verdicts =~ refuted|unsupported|invalid|tested|bounded ]] || miss "$name: $verdicts"
    elif [[ $label == correct && ($verdicts == *refuted* ||
      ($name == *-right && ! $verdicts =~ ^proved( unchanged)?$)) ]]; then
      miss "$name: $verdicts"
    fi
  done < <(tail -n +2 "$folder/index.tsv")
  echo "$refuted of $wrong wrong pairs are refuted"
  ((2 * refuted >= wrong)) || miss 'fewer than half'
}

# on_releases FILE RELEASES PATTERN: what the verdicts must match.
on_releases() {
  local release
  for release in ${2//[,-]/ }; do
    command -v "llc-$release" >/dev/null || continue
    prove --llc "llc-$release" "$1"
    [[ $verdicts =~ $3 ]] || miss "${1##*/} on $release: $verdicts $(jq -r '.reason // empty' "$out")"
  done
}

bugs() {
  local folder=$shared/cases/$1 file verdict bad good
  while read -r file verdict bad good; do
    on_releases "$folder/$file" "$bad" "$verdict"
    on_releases "$folder/$file" "$good" '^(proved|unchanged|proved unchanged)$'
  done < <(awk -F '\t' 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
    { print $1, "verdict" in at ? $at["verdict"] : "refuted|invalid", $at["bad_llvm"], $at["good_llvm"] }' \
    "$folder/index.tsv")
}

(($#)) || set -- verdicts known-bugs machine-bugs pass-bugs
for folder; do
  if [[ $folder == verdicts ]]; then pairs; else bugs "$folder"; fi
done
((!misses)) || fail "$misses cases have another verdict than their label"
