#!/bin/bash
# From a large module and llc's flags alone to a short reproducer and the guilty pass.
. tests/support/lib.sh
. tests/support/haystack.sh
need llc-22 llc-14 llvm-reduce-22 llvm-reduce-14 llvm-as-22
triage() { lowproof triage --no-versions --json --out "$tmp/out" "$@"; }

# reduces VERDICT PASS LLC: the one group in $out is short, and still fails.
reduces() {
  json_is '.verdict, .pass' "$1 $2"
  reproducer=$(jq -r .reproducer "$out")
  (($(wc -l <"$reproducer") <= 15)) || fail "$(cat "$reproducer")"
  run 1 lowproof prove --llc "$3" --json "$reproducer"
  json_is .verdict "$1"
}

haystack 200 <tests/inputs/saturating.ll >"$tmp/wrong.ll"
run 1 triage --llc llc-14 "$tmp/wrong.ll" -- -mtriple=aarch64-linux-gnu
reduces refuted amdgpu-isel llc-14
! grep -q 'i32\|mul' "$reproducer" || fail "$(cat "$reproducer")"

# A crash, in bitcode, on a target of which lowproof knows nothing.
sed 's/mul i32 %k, 77/call i32 @llvm.aarch64.crc32w(i32 %k, i32 77)/' "$tmp/wrong.ll" |
  llvm-as-22 -o "$tmp/crash.bc"
run 1 triage --llc llc-22 "$tmp/crash.bc" -- -mtriple=powerpc64le
reduces crash ppc-isel llc-22

# MIR as llc prints it, with branches.
cat >"$tmp/branches.ll" <<'END'
define double @f(double %x, i32 inreg %n, ptr addrspace(1) %p) {
  %c = icmp eq i32 %n, 7
  br i1 %c, label %then, label %join
then:
  store i32 %n, ptr addrspace(1) %p
  br label %join
join:
  %r = call double @llvm.floor.f64(double %x)
  ret double %r
}
END
tahiti=(-mtriple=amdgcn -mcpu=tahiti)
llc-22 "${tahiti[@]}" -global-isel -stop-after=irtranslator "$tmp/branches.ll" -o "$tmp/branches.mir"
run 1 triage --llc llc-22 "$tmp/branches.mir" -- "${tahiti[@]}" -run-pass=legalizer
reduces refuted legalizer llc-22

# A crash that takes two functions, and MIR that only llvm-reduce can cut.
cat >"$tmp/llc" <<'END'
#!/bin/bash
[[ $1 == --version ]] && exec llc-22 --version
input=$(cat)
[[ $input == *'= mul '* && $input == *', 199'* || $input == *IMUL32* ]] && kill -SEGV $$
exec llc-22 "$@" <<<"$input"
END
chmod +x "$tmp/llc"
run 1 triage --llc "$tmp/llc" "$tmp/wrong.ll" -- -mtriple=powerpc64le
json_is .class crash
(($(wc -l <"$(jq -r .reproducer "$out")") <= 15)) || fail 'the reproducer is long'
llc-22 -mtriple=x86_64 -stop-after=finalize-isel tests/inputs/saturating.ll -o "$tmp/selected.mir"
run 1 triage --llc "$tmp/llc" "$tmp/selected.mir" -- -mtriple=x86_64 -run-pass=machine-cse
reduces crash machine-cse "$tmp/llc"
