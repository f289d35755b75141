#!/bin/bash
# Exit 0 means that the input was checked, and nothing of the user's is overwritten.
# shellcheck disable=SC2016
. tests/support/lib.sh
need llc-22 llc-14
adds=tests/inputs/two-adds.mir

# stand_in NAME COMMANDS: an llc that has a version, and otherwise runs the commands.
stand_in() {
  printf '#!/bin/bash\n[[ $1 == *-version ]] && exec llc-22 --version\n%s\n' "$2" >"$tmp/$1"
  chmod +x "$tmp/$1"
}

# What llc rejects, beside a good file.
mkdir "$tmp/suite"
cp $adds "$tmp/suite/good.mir"
for edit in 's/-run-pass/-unheard-of &/' 's/=legalizer/=unheard-of/' 's/G_ADD/G_UNHEARD_OF/' \
  's/-run-pass/-mattr=+unheard-of &/'; do
  sed "$edit" $adds >"$tmp/suite/bad.mir"
  run 3 lowproof prove --llc llc-22 --quiet "$tmp/suite"
  out_has bad.mir
  grep -qi 'unheard.of' "$out" || fail 'the cause is not named'
done
run 3 lowproof prove --llc llc-14 tests/inputs/pipeline.ll -- -mtriple=aarch64 -stop-after=unheard-of
out_has unsupported

sed '/CHECK/s/G_ADD [^,]*,/G_SUB {{%[0-9]+}},/' $adds >"$tmp/suite/bad.mir"
run 3 lowproof prove --checks --quiet "$tmp/suite"
out_has 'regular expression'

# One function that the pass leaves alone, beside one that llc may decline.
cat >"$tmp/gaps.mir" <<'END'
# RUN: llc -mtriple=amdgcn -mcpu=tahiti -run-pass=legalizer -global-isel-abort=0 %s -o -
---
name: legal
body: |
  bb.0:
    $vgpr0 = COPY $vgpr1
---
name: declined
body: |
  bb.0:
    %0:_(s128) = COPY $vgpr0_vgpr1_vgpr2_vgpr3
    %1:_(s128) = G_FSIN %0
    $vgpr0_vgpr1_vgpr2_vgpr3 = COPY %1
END
run 3 lowproof prove --llc llc-22 --quiet "$tmp/gaps.mir"
out_has 'unable to legalize'

# An entry's folder, behind a link.
mkdir "$tmp/linked"
cp -r lowerings/uaddsat-umin "$tmp/entry"
ln -s ../entry "$tmp/linked/entry"
run 0 lowproof prove --llc llc-22 --function s32 "$tmp/linked"
sed -i 's/G_UMIN/G_SMIN/' "$tmp/entry/after.mir"
run 1 lowproof prove --llc llc-22 --function s32 "$tmp/linked"

# A compiler that does not work settles nothing.
stand_in mute 'exit 0'
stand_in unlinked 'echo "llc: error while loading shared libraries" >&2; exit 127'
stand_in declining 'input=$(cat)
[[ $input == *G_BSWAP* && $* == *legalizer* ]] && input=${input//body:/failedISel: true
body:}
exec llc-22 "$@" <<<"$input"'
cp -r tests/inputs/campaign-1 "$tmp/night"
triage() { lowproof triage --no-versions --out "$tmp/reports" "$@"; }
for llc in mute unlinked; do
  run 2 lowproof prove --allow-unproved --llc "$tmp/$llc" $adds
  err_has 'does not work'
  run 2 triage --llc "$tmp/$llc" $adds
  run 2 triage --llc "$tmp/$llc" "$tmp/night"
done
run 3 triage --llc "$tmp/declining" "$tmp/night"
out_has 'Not checked'
run 3 triage "$tmp/gaps.mir" --llc llc-22
run 3 triage $adds -- -unheard-of -run-pass=legalizer
run 0 lowproof campaign "$tmp/night" --llc "$tmp/declining" --target riscv64 --opcode G_AND --depth 1 \
  --no-afl --no-libfuzzer
err_has '0 fixed, 1 not rechecked'
run 2 env TMPDIR="$tmp/missing" lowproof triage "$tmp/night" --llc llc-22 --out "$tmp/reports"
err_has 'cannot make a folder'

# One that is killed from outside gets a second try.
stand_in killed "mkdir '$tmp/once' 2>/dev/null && kill -KILL \$\$; exec llc-22 \"\$@\""
run 0 lowproof prove --llc "$tmp/killed" --run-line 1 $adds

# A folder of the first release opens whole, and the user's edits outlast a second triage.
cp -r tests/inputs/campaign-1 "$tmp/kept"
run 1 triage "$tmp/kept" --llc llc-22 --json
json_is '.class, .opcode' 'wrong value G_BSWAP'
report=$(jq -r .report "$out")
run 1 triage "$tmp/kept" --llc llc-22
[[ ! -e $report.new ]] || fail 'a report that nobody edited was kept'
echo 'my notes' >>"$report"
run 1 triage "$tmp/kept" --llc llc-22
equal "$(tail -n 1 "$report")" 'my notes'
grep -q G_BSWAP "$report.new" || fail 'the new report is missing'

cp $adds "$tmp/mine.mir"
run 2 lowproof report --out "$tmp/mine.mir" "$tmp/mine.mir"
echo 'my notes' >"$tmp/notes"
run 2 lowproof prove --junit "$tmp/notes" $adds
cmp $adds "$tmp/mine.mir"
equal "$(cat "$tmp/notes")" 'my notes'

# A database that is lost or damaged.
dd if=/dev/zero of="$tmp/kept/campaign.db" bs=4096 seek=3 count=4 conv=notrunc status=none
run 2 lowproof merge "$tmp/all" "$tmp/kept"
err_has "$tmp/kept/campaign.db"
: >"$tmp/kept/campaign.db"
for command in triage report "merge $tmp/all"; do
  # shellcheck disable=SC2086
  run 2 lowproof $command "$tmp/kept"
  err_has 'it is empty'
done

# A name that is not UTF-8 survives JSON, --known and the replay.
printf 'define i8 @"src\\FF"(i8 %%x) {\n ret i8 %%x\n}\ndefine i8 @"tgt\\FF"(i8 %%x) {\n ret i8 0\n}\n' >"$tmp/name.ll"
run 1 lowproof prove --json "$tmp/name.ll"
cp "$out" "$tmp/known"
run 0 bash -c "$(jq -r .replay "$tmp/known")"
run 0 lowproof prove --known "$tmp/known" "$tmp/name.ll"

# llc's flags count for both sides: -march over the module's triple, and the denormal mode.
cat >"$tmp/flags.ll" <<'END'
target triple = "x86_64-linux-gnu"
define float @f(float %x, float %y) {
  %r = fadd float %x, %y
  ret float %r
}
END
run 0 lowproof prove --llc llc-22 "$tmp/flags.ll" -- -march=aarch64
run 0 lowproof prove --llc llc-22 "$tmp/flags.ll" -- -mtriple=aarch64 -denormal-fp-math=preserve-sign \
  -stop-after=codegenprepare

# SARIF says of every result whether it is suppressed, and a brace in a message is no placeholder.
sed 's/FF/7B/' "$tmp/name.ll" >"$tmp/brace.ll"
run 1 lowproof prove --known "$tmp/known" --sarif "$tmp/log" "$tmp"/{name,brace}.ll
run 0 jq '.runs[0].results[]' "$tmp/log"
json_is '(.suppressions | length), (.message.text | contains("src{{"))' '1 false 0 true'
