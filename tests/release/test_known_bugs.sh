#!/bin/bash
# Every reproducer in corpus/bugs gets its verdict from each bad release that is installed, passes
# on each good one, and has a row in docs/bugs.md. A refutation's replay shows the same values.
# The IR that reaches a fault of MIR gets that verdict too. RELEASES names those to try.
. tests/support/lib.sh
need llc-22

outputs() { grep -E '^ +(expected|actual) ' "$out"; }

check() {
  local file=$1 version=$2 expected=$3 status=$4
  shift 4
  [[ " ${RELEASES:-14 22} " == *" $version "* ]] || return 0
  command -v "llc-$version" >/dev/null || return 0
  run "$status" lowproof prove --json --timeout 120 --llc "llc-$version" --opt "opt-$version" "$@" "$file"
  [[ $(jq -r .verdict "$out") =~ ^($expected)$ ]] || fail "$file on $version is not $expected"
  checked=$((checked + 1))
  [[ $expected == refuted && $version == 22 ]] || return 0
  run 1 lowproof prove --timeout 120 --llc llc-22 --opt opt-22 "$@" "$file"
  local shown
  shown=$(outputs)
  bash -c "$(sed -n 's/^ *replay *//p' "$out")" >"$tmp/replayed" || true
  mv "$tmp/replayed" "$out"
  equal "$(outputs)" "$shown"
}

checked=0
while IFS=$'\t' read -r name verdict bad good flags _; do
  extra=()
  [[ $flags == - ]] || read -ra extra <<<"$flags"
  [[ $verdict != hang ]] || extra+=(--compile-timeout 2)
  for version in ${bad//,/ }; do
    check "corpus/bugs/$name" "$version" "$verdict" 1 "${extra[@]}"
  done
  ir=corpus/from-ir/${name%.mir}.ll
  [[ ! -f $ir ]] || check "$ir" 22 "$verdict" 1 "${extra[@]}"
  for version in ${good//,/ }; do
    check "corpus/bugs/$name" "$version" 'proved|unchanged' 0 "${extra[@]}"
  done
done < <(tail -n +2 corpus/bugs/index.tsv)
((checked >= 20)) || fail "only $checked runs"

for file in corpus/bugs/*.mir corpus/bugs/*.ll; do
  grep -qF "${file##*/}" corpus/bugs/index.tsv || fail "corpus/bugs/index.tsv lacks $file"
  grep -qF "${file##*/}" docs/bugs.md || fail "docs/bugs.md lacks $file"
done
