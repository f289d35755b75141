# shellcheck shell=bash
# Helpers for the tests of grouping, whose inputs go in $tmp/in. They follow tests/support/lib.sh.
# shellcheck disable=SC2154
mkdir "$tmp/in"

# groups_are MEMBERS...: each argument has the files of one group.
groups_are() {
  run 1 lowproof triage "$tmp/in" --llc llc-22 --no-versions --json --out "$tmp/out"
  equal "$(jq -r '.members | map(capture("/in/(?<n>[^.]*)").n) | sort | join(" ")' "$out" | LC_ALL=C sort)" \
    "$(printf '%s\n' "$@")"
  rm "$tmp"/in/*
}

# variant NAME BUG SED-SCRIPT: the bug, and a changed copy of it.
variant() {
  cp "corpus/bugs/$2.ll" "$tmp/in"
  sed -E "$3" "corpus/bugs/$2.ll" >"$tmp/in/$1.ll"
}

# body NAME FLAGS HEAD LINES...
body() {
  printf '%s\n' "; RUN: llc $2 %s -o -" "define $3 {" "${@:4}" '}' >"$tmp/in/$1.ll"
}
