#!/bin/bash
# Faults of llc 22 that look alike and have different causes get a group each, and one cause under
# other flags or on another type gets no second one.
. tests/support/lib.sh
need llc-22 llc-14
mkdir "$tmp/in"

# ir NAME FLAGS TYPE INTRINSIC
ir() {
  cat >"$tmp/in/$1.ll" <<END
; RUN: llc $2 %s -o -
declare $3 @llvm.$4.$3($3)
define $3 @f($3 %x) {
  %r = call $3 @llvm.$4.$3($3 %x)
  ret $3 %r
}
END
}

# groups_are MEMBERS...: each argument has the files of one group.
groups_are() {
  run 1 lowproof triage "$tmp/in" --llc llc-22 --no-versions --json --out "$tmp/out"
  equal "$(jq -r '.members | map(capture("/in/(?<n>[^.]*)").n) | sort | join(" ")' "$out" | LC_ALL=C sort)" \
    "$(printf '%s\n' "$@")"
  rm "$tmp"/in/*
}

ir mask '-mtriple=riscv64 -global-isel' i64 bswap
ir mask-wide '-mtriple=riscv64 -global-isel -O1' i128 bswap
ir middle '-mtriple=riscv64 -global-isel' i40 bitreverse
ir broken '-mtriple=riscv64 -global-isel' i15 bitreverse
groups_are broken 'mask mask-wide' middle

# The first fails under the flags of the second too, but there on any NaN.
cp corpus/bugs/{select-fmaxnm-signalling,mve-compare-nan}.ll "$tmp/in"
groups_are mve-compare-nan select-fmaxnm-signalling

# All end in the same frames, and each under the flags of the last.
cp corpus/bugs/gisel-{zfh,zfinx}-copy.ll "$tmp/in"
sed 's/+zfh/+zfh,+zfa/' corpus/bugs/gisel-zfh-copy.ll >"$tmp/in/with-zfa.ll"
groups_are 'gisel-zfh-copy with-zfa' gisel-zfinx-copy

# A reproducer keeps the declarations that an older release needs.
cp corpus/bugs/umul-fix-sat-i128.ll "$tmp/in"
groups_are umul-fix-sat-i128
run 1 lowproof prove --llc llc-14 "$(jq -r .reproducer "$out")"
