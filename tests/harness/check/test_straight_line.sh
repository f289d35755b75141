#!/bin/bash
# A long line of loads and stores that may overlap is proved by rewriting alone.
. tests/support/lib.sh
. tests/support/straight_line.sh
need llc-22 jq

# prove COUNT BEFORE-SCRIPT AFTER-SCRIPT
prove() {
  straight_line "$1" | sed "$2" >"$tmp/before.mir"
  llc-22 -mtriple=aarch64 -run-pass=legalizer "$tmp/before.mir" -o - | sed "$3" >"$tmp/after.mir"
  lowproof prove --json --timeout 120 --before "$tmp/before.mir" --after "$tmp/after.mir"
}
copies='s/(s16))/(s256), align 2)/; s/s16/s256/; s/G_ADD \([^,]*\),.*/COPY \1/'
for script in '' "$copies"; do
  run 0 prove 100 "$script" ''
  json_is '.verdict, .method' 'proved rewriting'
done
run 1 prove 4 '' '0,/G_ADD/s//G_SUB/'
json_is .kind value
run 1 prove 4 '' '0,/G_ADD/s//nuw G_ADD/'
json_is .kind undefined
