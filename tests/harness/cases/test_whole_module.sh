#!/bin/bash
# What lies outside the instructions of a function is checked too: exported data, and a finished frame.
. tests/support/lib.sh
need llc-22 opt-22

cat >"$tmp/before.ll" <<'IR'
target triple = "aarch64-unknown-linux-gnu"
@hidden = internal global i32 3
@idle = internal global i32 4
@shown = global ptr @hidden
@other = global i32 1
@name = alias i32, ptr @other
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @g, ptr null}]
declare void @g()
define i64 @f([8 x i64] %in_registers, i64 %x) {
  call void @g()
  ret i64 %x
}
IR

changed() {
  sed "$2" "$tmp/before.ll" >"$tmp/after.ll"
  run "$1" lowproof prove --json --before "$tmp/before.ll" --after "$tmp/after.ll"
}

changed 0 '/^@idle/d'
changed 3 's/global i32 1/global i32 2/'
json_is 'select(.function == "") | .reason | test("only after has contents.* of @other")' true
changed 3 's/global i32 3/global i32 5/'
changed 3 's/@other = global/@other = constant/'
changed 3 's/i32, ptr @other/i32, ptr @shown/'
changed 3 '/^@shown/d'
changed 0 's/-unknown-linux/-linux/'
changed 3 's/-unknown-linux-gnu/-apple-darwin/'
changed 3 '/^@llvm.global_ctors/d'

run 0 lowproof prove --opt opt-22 "$tmp/before.ll" -- -passes=globaldce
run 3 lowproof prove --opt opt-22 "$tmp/before.ll" -- -passes=internalize -internalize-public-api-list=f

# Machine passes read the attributes of the IR that MIR embeds.
llc-22 -global-isel -stop-after=irtranslator "$tmp/before.ll" -o "$tmp/generic.mir"
for edit in '/define/s/ {$/ noreturn {/' '/define/s/ {$/ "frame-pointer"="all" "split-stack" {/' \
  's/define /define internal /'; do
  sed "$edit" "$tmp/generic.mir" >"$tmp/wrong.mir"
  run 3 lowproof prove --json --before "$tmp/generic.mir" --after "$tmp/wrong.mir"
  json_is '.reason | startswith("only after has embedded.")' true
done

# Once the prologue is made, nothing will save another register.
llc-22 -stop-after=prologepilog "$tmp/before.ll" -o "$tmp/after.mir"
run 0 lowproof prove --before "$tmp/before.ll" --after "$tmp/after.mir"
# shellcheck disable=SC2016
sed 's/^    RET/    $x25 = ORRXrs $xzr, $x0, 0\n&/' "$tmp/after.mir" >"$tmp/wrong.mir"
run 1 lowproof prove --before "$tmp/before.ll" --after "$tmp/wrong.mir"
