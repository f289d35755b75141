#!/bin/bash
# A bounded sweep from the outside: what it finds, its exit codes, resuming, and bad input.
. tests/support/lib.sh
. tests/support/campaign.sh
need llc-22 llc-14 jq sqlite3

bswap=(--llc llc-22 --target riscv64 --opcode G_BSWAP --opcode G_XOR --depth 2 --pass legalizer)
run 1 sweep "$tmp/a" "${bswap[@]}" --json
json_is 'select(.type == "s64") | .status, .verdict, .opcode, .pass, .kind' \
  'new refuted G_BSWAP legalizer value'
json_is 'select(.opcode != "G_BSWAP")' ''
err_has '0 still failing, 0 fixed'
reproducer=$(jq -r 'select(.type == "s64") | .file' "$out")
run 1 lowproof prove --llc llc-22 "$reproducer"
out_has refuted

# The same command has nothing left to do, and a deeper one only the rest.
run 0 sweep "$tmp/a" "${bswap[@]}"
err_has '0 cases'
err_has "0 new, $(findings "$tmp/a" | wc -l) still failing"
run 0 sweep "$tmp/a" --llc llc-22 --target riscv64 --opcode G_XOR --depth 5 --pass legalizer
err_has '3 cases'

echo 'opcode=G_BSWAP target=riscv64' >"$tmp/known"
run 0 sweep "$tmp/b" "${bswap[@]}" --known "$tmp/known"
out_has 'known refuted'

# llc 14 loses the carry of a wide G_UADDE, and llc 22 does not.
carry=(--target amdgcn:gfx900 --opcode G_UADDE --depth 1 --pass legalizer)
run 1 sweep "$tmp/c" "${carry[@]}" --llc llc-14
run 0 sweep "$tmp/c" "${carry[@]}" --llc llc-22
out_has 'fixed refuted'
err_has '0 new, 0 still failing, 1 fixed'
run 1 sweep "$tmp/c" "${carry[@]}" --llc llc-14
err_has '1 new'

# A folder of a newer format is refused untouched.
sqlite3 "$tmp/b/campaign.db" 'PRAGMA user_version = 3'
cp -a "$tmp/b" "$tmp/b.before"
run 2 sweep "$tmp/b" "${bswap[@]}"
err_has 'its format is 3'
run 2 lowproof merge "$tmp/b" "$tmp/a"
run 2 lowproof merge "$tmp/new" "$tmp/a" "$tmp/b"
diff -r "$tmp/b" "$tmp/b.before" || fail 'the newer folder was changed'

refused() {
  local message=$1
  shift
  run 2 lowproof campaign "$tmp/new" --llc llc-22 "$@"
  err_has "$message"
}
refused 'at least one --target'
refused 'campaigns run on aarch64' --target mips
refused 'not a recognized processor' --target amdgcn:nonesuch
refused '--shard takes I/N' --target aarch64 --shard 5/4
refused '--opcode matches no' --target riscv64 --pass legalizer --opcode G_NONESUCH
refused '--pass matches no' --target riscv64 --pass nonesuch
refused 'nothing to do' --target aarch64 --no-sweep --no-afl --no-libfuzzer
refused "--seeds $tmp/missing" "${bswap[@]}" --seeds "$tmp/missing"
run 2 lowproof merge "$tmp/new" "$tmp"
err_has 'not a campaign folder'
[[ ! -e $tmp/new ]] || fail 'a refused command left a folder'

mkdir "$tmp/other"
echo 'Some other file of that name, long enough to be read.' >"$tmp/other/campaign.db"
run 2 sweep "$tmp/other" "${bswap[@]}"
err_has 'not a database'
run 2 flock "$tmp/a" lowproof merge "$tmp/a" "$tmp/c"
err_has 'another lowproof is writing here'

# Without an engine the sweep still runs. On a terminal, the status line is redrawn in place.
mkdir "$tmp/bin"
ln -s "$(command -v llc-22)" "$LOWPROOF" "$tmp/bin"
run 0 env TERM=xterm script -qec "PATH=$tmp/bin lowproof campaign $tmp/d --target riscv64 \
  --opcode G_XOR --pass legalizer --depth 1" /dev/null </dev/null
out_has 'no search with afl'
out_has $'\r\033[K'
out_has 'cases/s, 0 findings'
