#!/bin/bash
# RUN lines as people write them, bitcode, and cases that several RUN lines share.
# shellcheck disable=SC2016
. tests/support/lib.sh
need llc-22 opt-22 llc-14 llvm-as-22 llvm-as-14
wrong=tests/inputs/saturating.ll
body() { grep -v RUN: $wrong; }

# verdicts EXPECTED RUN-LINE...: under these lines, llc 14 and its opt give these verdicts.
verdicts() {
  { printf '; %s\n' "${@:2}" && body; } >"$tmp/test.ll"
  lowproof prove --llc llc-14 --json "$tmp/test.ll" >"$out" 2>"$err" || true
  json_is .verdict "$1"
}
verdicts refuted 'RUN: env A=1 LD_PRELOAD=none.so llc -mtriple=aarch64 < %s'
verdicts 'refuted proved' 'DEFINE: %{arch} = aarch64' 'DEFINE: %{llc} = llc -mtriple=%{arch} %s' \
  'RUN: %{llc}' 'REDEFINE: %{arch} = riscv64' 'RUN: %{llc}'
verdicts 'unchanged refuted' 'RUN: opt -S -passes=dce %s | llc -mtriple=aarch64'
run 0 bash -c "$(jq -r '.replay // empty' "$out")"
verdicts 'unchanged refuted' 'RUN: opt -passes=dce %s -o %t.bc' 'RUN: llc -mtriple=aarch64 %t.bc -o -'
verdicts proved "RUN: sed 's/usub/uadd/' %s | llc -mtriple=aarch64"
verdicts unsupported "RUN: touch $tmp/touched | llc -mtriple=aarch64"
verdicts unsupported "RUN: sh -c 'touch $tmp/touched; llc %s'"
[[ ! -e $tmp/touched ]] || fail 'a RUN line was given to a shell'

{
  printf '; RUN: %s\n' 'split-file %s %t' 'llc -mtriple=aarch64 %t/a.ll' 'llc -mtriple=aarch64 < %t/b.ll'
  echo ';--- a.ll' && body
  echo ';--- b.ll' && body | sed s/usub/uadd/
} >"$tmp/parts.ll"
run 1 lowproof prove --llc llc-14 --json "$tmp/parts.ll"
json_is '.verdict, .line' 'refuted 6 proved 27'

# Bitcode of an old release goes to that release, from a file, a folder or a pipe.
mkdir "$tmp/programs"
{ printf '%s\n' 'target triple = "aarch64"' '@s = constant [8 x i8] c"; RUN: \22"' && body; } | llvm-as-14 -o "$tmp/programs/p.bc"
run 1 lowproof prove --llc llc-14 "$tmp/programs"
run 0 lowproof prove --llc llc-22 - <"$tmp/programs/p.bc"
llc-14 "$tmp/programs/p.bc" -o "$tmp/p.s"
run 1 lowproof prove --json --before "$tmp/programs/p.bc" --after "$tmp/p.s"
run 0 bash -c "$(jq -r .replay "$out")"
head -c 300 "$tmp/programs/p.bc" >"$tmp/cut.bc"
run 2 lowproof prove "$tmp/cut.bc"
err_has 'cannot read the bitcode'

# Equal text is one question only if its constants and its ABI are equal too.
cat >"$tmp/llc" <<'END'
#!/bin/bash
[[ $1 == --version ]] && exec llc-22 --version
llc-22 "${@/=lp64f/=lp64d}" | if [[ $* == *-O1* ]]; then sed 's/0x4009/0x4008/'; else cat; fi
END
chmod +x "$tmp/llc"
{
  printf '; RUN: llc -mtriple=riscv64 -mattr=+d -target-abi=%s < %%s\n' lp64d 'lp64d -O3' 'lp64d -O1' lp64f
  echo 'define double @pi() { ret double 0x400921FB54442D18 }'
} >"$tmp/twins.ll"
run 1 lowproof prove --llc "$tmp/llc" --json "$tmp/twins.ll"
json_is .verdict 'proved proved refuted refuted'
err_has 'proved 2 of 4 functions (50.0%), with 6 of 12 instructions (50.0%)'

# The data layout is that of the release under test.
printf '%s\n' 'define i128* @f({i8, i128}* %p) {' '%q = getelementptr {i8, i128}, {i8, i128}* %p, i32 0, i32 1' \
  'ret i128* %q }' >"$tmp/layout.ll"
for llc in llc-14 llc-22; do run 0 lowproof prove --llc $llc "$tmp/layout.ll" -- -mtriple=x86_64; done

# llc puts null in place of a function that the processor cannot run. Its callers are not at fault.
cat >"$tmp/removed.ll" <<'END'
define void @newer() "target-features"="+gfx11-insts" { ret void }
define void @caller() {
  call void @newer()
  ret void
}
define i32 @other(i32 %x) { ret i32 %x }
END
run 3 lowproof prove --llc llc-22 --json "$tmp/removed.ll" -- -mtriple=amdgcn -mcpu=gfx900
json_is .verdict 'unsupported unsupported proved'
out_has 'a use of @newer, which the compiler removed'

# An intrinsic may have had another signature in the release that a test was written for.
printf '%s\n' 'declare i32 @llvm.amdgcn.workitem.id.x(i8)' 'define i32 @f() {' \
  '%r = call i32 @llvm.amdgcn.workitem.id.x(i8 0)' 'ret i32 %r }' >"$tmp/signature.ll"
run 3 lowproof prove --llc llc-22 "$tmp/signature.ll" -- -mtriple=amdgcn
out_has 'Intrinsic has incorrect'
sed -i 's/ret i32 %r/ret i32 %s/' "$tmp/signature.ll"
run 2 lowproof prove --llc llc-22 "$tmp/signature.ll" -- -mtriple=amdgcn
