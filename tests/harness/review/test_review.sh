#!/bin/bash
# `lowproof review` on diffs of a small checkout.
. tests/support/lib.sh
need git llvm-mc-22
inputs=$PWD/tests/inputs
mkdir -p "$tmp/checkout/test/sub folder"
cd "$tmp/checkout"
git() { command git -c user.name=test -c user.email=test@example.invalid "$@"; }
asm='test/sub folder/a.ll'
cp "$inputs/checked.ll" "$asm"
cp "$inputs/two-adds.mir" test/b.mir
cp "$inputs/translated.ll" test/c.ll
echo 'int x;' >code.c
git init -q . && git add . && git commit -qm first

# edit FILE SCRIPT [DIFF-OPTION...]: makes that the only change, and writes its diff.
edit() {
  git checkout -q .
  sed -i "$2" "$1"
  git diff "${@:3}" >"$tmp/diff"
}
review() { lowproof review "$@" "$tmp/diff"; }

edit "$asm" 's/subw a0, a0, a1/subw a0, a1, a0/'
run 1 review --json
json_is '.change, .function, .config, .line, .old_verdict' 'made wrong difference CHECK,RV64 14 proved'
run 0 bash -c "$(jq -r .replay "$out")"
run 1 lowproof review --markdown - <"$tmp/diff"
out_has "$asm:14"
out_has 'RV64-NEXT:    subw a0, a1, a0'
out_has '%a = '

# The same from below the top, with the diff not applied, and from git's objects alone.
cd test && run 1 review && cd ..
git checkout -q .
run 1 review --json
run 0 bash -c "$(jq -r .replay "$out")"
rm "$asm"
run 1 review
cd "$tmp" && run 2 review && cd checkout
err_has 'no such file'

edit "$asm" 's/subw a0, a0, a1/subw a0, a1, a0/' -R --no-prefix
run 0 review --json
json_is .change fixed
edit "$asm" 's/subw/sub/; s/andi a0, a0, 255/zext.b a0, a0/' -U0
run 0 review --json
json_is '.change + ":" + .function' 'right:low_byte right:difference right:low_byte'
edit "$asm" '/RV32-NEXT: *xori/d' -U0
for _ in applied not; do
  run 1 review
  out_has 'deleted   ; RV32-NEXT:    xori'
  git checkout -q .
done
edit "$asm" 's/a0, 255/a0, {{[0-9]+}}/'
run 3 review
out_has undecided

edit test/b.mir '/CHECK/s/G_ADD/G_SUB/'
run 1 review
out_has 'test/b.mir:11: made wrong: narrow'
out_has '[[ADD]]:_(s32) = G_SUB [[COPY]], [[COPY1]]'

edit test/c.ll 's/G_SEXT/G_ZEXT/'
run 1 review --json
json_is '.change, .line, .old_verdict' 'made wrong 13 proved'
run 0 bash -c "$(jq -r .replay "$out")"

# A new file, as an editor on Windows may save it.
git checkout -q .
printf '\xef\xbb\xbf%s' "$(sed 's/255$/127/; s/$/\r/' "$asm")" | sed 's/%a, 127/%a, 255/' >test/new.ll
git add test/new.ll && git diff --cached >"$tmp/diff" && git rm -qf test/new.ll
run 1 review --json
json_is .change 'right made wrong right made wrong'

# Nothing to check, and no diff at all.
edit code.c s/x/y/
run 3 review
edit "$asm" '3s/^/; NOTE: nothing/'
run 3 review
run 3 lowproof review /dev/null
run 2 lowproof review code.c
edit "$asm" 's/255/254/'
run 2 lowproof review <(head -n -2 "$tmp/diff")
err_has 'as many lines'
