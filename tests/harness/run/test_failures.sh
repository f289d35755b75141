#!/bin/bash
# A function on which the compiler fails gets its own verdict, and the others still get theirs.
. tests/support/lib.sh
need llc-22

# unary NAME OPCODE TYPE REGISTER
unary() {
  printf -- '---\nname: %s\nbody: |\n  bb.0:\n' "$1"
  printf '    %s\n' "%0:_($3) = COPY \$$4" "%1:_($3) = $2" "\$$4 = COPY %1"
}

# A real hang, a real refusal, malformed output and an opcode that llc does not know.
{
  echo '# RUN: llc -mtriple=amdgcn -mcpu=tahiti -run-pass=legalizer %s -o -'
  unary first 'G_ABS %0' s32 vgpr0
  unary loops 'G_UADDSAT %0, %0' '<4 x s8>' vgpr0
  unary declined 'G_FSIN %0' s128 vgpr0_vgpr1_vgpr2_vgpr3
  unary unknown 'G_UNHEARD_OF %0' s32 vgpr0
  unary last 'G_BSWAP %0' s32 vgpr0
} >"$tmp/mixed.mir"
run 1 lowproof prove --llc llc-22 --compile-timeout 1 --json "$tmp/mixed.mir"
json_is .function 'first loops declined unknown last'
json_is '.verdict | sub("unchanged"; "proved")' 'proved hang unsupported unsupported proved'
out_has 'unable to legalize'
out_has "mixed.mir:28:17: unknown machine instruction name 'G_UNHEARD_OF'"

# A real crash, in a module whose other function refers to the one that is taken out.
cat >"$tmp/crash.mir" <<'END'
# RUN: llc -mtriple=aarch64 -run-pass=legalizer %s -o -
--- |
  define void @crashes() { ret void }
  define void @caller() {
    call void @crashes()
    ret void
  }
...
---
name: crashes
body: |
  bb.0:
    %0:_(s128) = COPY $q0
    %1:_(s128) = COPY $q1
    %2:_(<2 x s128>) = G_BUILD_VECTOR %0, %1
    %3:_(<2 x s128>) = G_BUILD_VECTOR %1, %0
    %4:_(<2 x s128>) = G_ABDS %2, %3
    %5:_(s128), %6:_(s128) = G_UNMERGE_VALUES %4
    $q0 = COPY %5
...
END
unary caller 'G_ADD %0, %0' s32 w0 >>"$tmp/crash.mir"
run 1 lowproof prove --llc llc-22 --json "$tmp/crash.mir"
json_is .verdict 'crash unchanged'
out_has 'Segmentation fault'
out_has '"llvm::Legalizer::runOnMachineFunction"'
sed -i 's/RUN: llc/RUN: not --crash llc/' "$tmp/crash.mir"
run 0 lowproof prove --llc llc-22 --json "$tmp/crash.mir"
json_is .verdict 'skipped unchanged'

# A compiler that fails without naming the function.
cat >"$tmp/llc" <<'END'
#!/bin/bash
[[ $1 == --version ]] && exec echo 'LLVM version 99.0.0git'
text=$(cat)
[[ $text == *'name: dies'* ]] && kill -ABRT $$
[[ $text == *'name: spins'* ]] && while :; do :; done
echo "${text//G_SUB %0/G_SUB %9}"
END
chmod +x "$tmp/llc"
for name in a dies b c; do unary $name 'G_ADD %0, %0' s32 w0; done >"$tmp/silent.mir"
unary garbled 'G_SUB %0, %0' s32 w0 >>"$tmp/silent.mir"
flags=(-- -mtriple=aarch64 -run-pass=legalizer)
run 1 lowproof prove --llc "$tmp/llc" --json "$tmp/silent.mir" "${flags[@]}"
json_is .verdict 'unchanged crash unchanged unchanged invalid'
out_has '"compiler":"llc 99.0.0git"'
unary spins 'G_ADD %0, %0' s32 w0 >"$tmp/spins.mir"
run 1 lowproof prove --llc "$tmp/llc" --compile-timeout 1 "$tmp/spins.mir" "${flags[@]}"
out_has 'the compiler passed its time limit'

# Flags that the compiler does not take, or a processor that it would ignore.
run 3 lowproof prove --llc llc-22 tests/inputs/floor.mir -- -run-pass=legalizer -unheard-of
out_has "Unknown command line argument '-unheard-of'"
run 3 lowproof prove --llc llc-22 tests/inputs/floor.mir --target amdgcn:unheard-of
out_has "'unheard-of' is not a recognized processor"

# An extension that the release has under its other spelling is no mistake. LLVM 22 has ratified
# Zbb, and has only a draft of Zibi.
cat >"$tmp/bits.ll" <<'IR'
define i64 @f(i64 %x, i64 %y) {
  %n = xor i64 %y, -1
  %r = and i64 %x, %n
  ret i64 %r
}
IR
# shellcheck disable=SC2016 # for that script
printf '#!/bin/sh\necho "$@" >"%s/last"\nexec llc-22 "$@"\n' "$tmp" >"$tmp/llc"
for features in +experimental-zbb=+zbb +m,+zibi=+m; do
  run 0 lowproof prove --llc "$tmp/llc" "$tmp/bits.ll" -- -mtriple=riscv64 "-mattr=${features%=*}"
  [[ $(<"$tmp/last") == *" -mattr=${features#*=}" ]] || fail "llc ran as: $(<"$tmp/last")"
done
run 3 lowproof prove --llc llc-22 "$tmp/bits.ll" -- -mtriple=riscv64 -mattr=+zibi,+unheard-of
out_has "unheard-of' is not a recognized feature"
