#!/bin/bash
# What llc makes of a few operations is proved down to assembly on each generation, with both
# selectors. AMDGPU has no emulator, so this is the second check on the meanings of its instructions.
. tests/support/lib.sh
need llc-22 llvm-mc-22 jq

# define NAME RESULT PARAMETERS EXPRESSION
define() { printf 'define %s @%s(%s) {\n  %%r = %s\n  ret %s %%r\n}\n' "$2" "$1" "$3" "$4" "$2"; }
# binary INTRINSIC TYPE
binary() { define "$1.${2//[^a-z0-9]/}" "$2" "$2 %a, $2 %b" "call $2 @llvm.$1($2 %a, $2 %b)"; }

proved() {
  local file=$1 cpu selector
  shift
  for cpu; do
    for selector in 0 1; do
      run 0 lowproof prove --json --timeout 120 --llc llc-22 "$file" -- \
        -mtriple=amdgcn-amd-amdhsa -mcpu="$cpu" -global-isel=$selector
      equal "$(jq -r .verdict "$out" | sort | uniq -c | xargs)" "$(grep -c ^define "$file") proved"
    done
  done
}

{
  for type in i7 i8 '<2 x i8>' i16 '<2 x i16>' '<3 x i16>' '<4 x i16>' i32 '<2 x i32>' i64 '<2 x i64>'; do
    binary uadd.sat "$type"
  done
  for from in float double; do
    define "fptoui.$from" i32 "$from %a" "fptoui $from %a to i32"
    define "fptoui.v2$from" '<2 x i32>' "<2 x $from> %a" "fptoui <2 x $from> %a to <2 x i32>"
    define "fptoui.short.$from" i16 "$from %a" "fptoui $from %a to i16"
  done
  for to in i7 i16 i17 i33 i64; do
    define "fptoui.half.$to" $to 'half %a' "fptoui half %a to $to"
    define "fptoui.float.$to" $to 'float %a' "fptoui float %a to $to"
  done
} >"$tmp/founding.ll"
proved "$tmp/founding.ll" tahiti fiji gfx900
# On tahiti, GlobalISel's floor of a double is wrong.
define fptoui i64 'double %a' 'fptoui double %a to i64' >"$tmp/long.ll"
proved "$tmp/long.ll" fiji gfx900

for opcode in udiv sdiv urem srem; do
  for type in i32 i64; do
    define $opcode.$type $type "$type %a, $type %b" "$opcode $type %a, %b"
  done
done >"$tmp/division.ll"
proved "$tmp/division.ll" gfx900

{
  for name in ssub.sat umin smax; do
    binary $name '<2 x i16>'
  done
  for name in maxnum copysign; do
    binary $name '<2 x half>'
    binary $name double
  done
  for opcode in sub shl ashr mul; do
    define $opcode i64 'i64 %a, i64 %b' "$opcode i64 %a, %b"
    define scalar.$opcode i64 'i64 inreg %a, i64 inreg %b' "$opcode i64 %a, %b"
  done
  for name in bswap bitreverse ctpop; do
    define $name i64 'i64 %a' "call i64 @llvm.$name(i64 %a)"
  done
  define fshr i32 'i32 %a, i32 %b, i32 %c' 'call i32 @llvm.fshr(i32 %a, i32 %b, i32 %c)'
  define fma float 'float %a, float %b, float %c' 'call float @llvm.fma(float %a, float %b, float %c)'
  define fcmp i1 'half %a, half %b' 'fcmp ule half %a, %b'
  define index i32 '<16 x i32> %a, i32 %b' 'extractelement <16 x i32> %a, i32 %b'
} >"$tmp/others.ll"
proved "$tmp/others.ll" fiji gfx942 gfx1030 gfx1100 gfx1200
