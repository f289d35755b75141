#!/bin/bash
# --base-llc and --write-known, in each command that has them.
. tests/support/lib.sh
need llc-22 llc-14
old=corpus/bugs/ffloor-f64.mir
new=corpus/bugs/ctlz-zero-undef-s8-s64.mir
both=(--llc llc-22 --base-llc llc-14)

run 0 lowproof prove "${both[@]}" --json $old
json_is '.verdict, .base, .known' 'refuted refuted true'
run 1 lowproof prove "${both[@]}" --json $new
json_is '.verdict, .known' 'invalid null'
printf '#!/bin/sh\n' >"$tmp/mute"
chmod +x "$tmp/mute"
run 2 lowproof prove --llc llc-22 --base-llc "$tmp/mute" $old

triage=(lowproof triage --no-versions --out "$tmp/reports")
run 0 "${triage[@]}" "${both[@]}" $old
run 1 "${triage[@]}" "${both[@]}" $new
run 2 "${triage[@]}" --llc llc-22 --base-llc "$tmp/mute" $old

sweep=(--target amdgcn:tahiti --opcode G_FFLOOR --pass legalizer --depth 4 --no-afl --no-libfuzzer)
run 0 lowproof campaign "$tmp/excused" "${both[@]}" "${sweep[@]}"
out_has 'known refuted'
cat >"$tmp/idle" <<'END'
#!/bin/bash
exec llc-22 "${@/=legalizer/=none}"
END
chmod +x "$tmp/idle"
run 1 lowproof campaign "$tmp/blamed" --llc llc-22 --base-llc "$tmp/idle" "${sweep[@]}" \
  --write-known "$tmp/findings"
run 0 lowproof campaign "$tmp/again" --llc llc-22 "${sweep[@]}" --known "$tmp/findings"

# The file keeps what it has, and gains each rule once.
printf '# mine' >"$tmp/known"
for _ in 1 2; do run 1 lowproof prove --llc llc-22 --write-known "$tmp/known" $old; done
equal "$(wc -l <"$tmp/known") $(head -n 1 "$tmp/known")" '2 # mine'
run 0 lowproof prove --llc llc-22 --known "$tmp/known" $old
run 1 lowproof prove --llc llc-22 --known "$tmp/known" $new
run 1 "${triage[@]}" --llc llc-22 --write-known "$tmp/known" $new
run 0 "${triage[@]}" --llc llc-22 --known "$tmp/known" $new
