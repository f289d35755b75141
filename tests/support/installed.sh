# shellcheck shell=bash disable=SC2154
# For the tests of installed copies. This follows tests/support/lib.sh.

# every_command_runs PREFIX: the lowproof there works in an empty folder, on the file $tmp/floor.mir.
# That folder stays the current one, and that lowproof the first on PATH.
every_command_runs() {
  PATH=$1/bin:$PATH
  equal "$(command -v lowproof)" "$1/bin/lowproof"
  cd "$(mktemp -d -p "$tmp")" || exit
  cp "$tmp/floor.mir" .
  local llc=(--llc llc-22 --jobs 1)

  run 0 lowproof prove uaddsat-carry
  run 1 lowproof prove "${llc[@]}" floor.mir
  run 1 lowproof fuzz uaddsat-carry --wrong --time 300 --out fuzzing
  out_has refuted
  run 1 lowproof campaign night "${llc[@]}" --target riscv64 --opcode G_BSWAP --depth 2 \
    --no-libfuzzer --no-afl
  run 1 lowproof triage night "${llc[@]}" --no-versions --out reports
  out_has bswap-s64.mir
  run 0 grep -r G_BSWAP --include report.md reports
  run 0 lowproof report night "${llc[@]}" --no-versions
  run 0 grep -c G_BSWAP night/report.html
  grep -q 'LLVM Exceptions' "$1/share/doc/lowproof/LICENSE" || fail 'no licence'
}

# model_of_manual: prints the C model that the manual shows. It must be called in the checkout.
model_of_manual() { awk '/^```/ { inside = /^```c$/; next } inside' docs/catalog.md; }
