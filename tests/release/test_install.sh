#!/bin/bash
# An installed lowproof, and the one in the Debian package, work away from the checkout.
. tests/support/lib.sh
. tests/support/installed.sh
need clang cmake cpack dpkg-deb dpkg-shlibdeps groff llc-22
build=$(dirname "$LOWPROOF")
cp tests/inputs/floor.mir "$tmp"
model_of_manual >"$tmp/average.c"

run 0 cmake --install "$build" --prefix "$tmp/my prefix"
run 0 cpack --config "$build/CPackConfig.cmake" -B "$tmp/package"
run 0 dpkg-deb --field "$tmp"/package/lowproof_*.deb Depends Recommends
for package in libz3 libllvm22 libglib2.0 llvm-22 clang libclang-rt afl++; do out_has $package; done
dpkg-deb --extract "$tmp"/package/lowproof_*.deb "$tmp/root"
! grep -qF "$PWD/lowerings/" "$tmp/root/usr/bin/lowproof" || fail 'the binary names the checkout'

every_command_runs "$tmp/my prefix"
prefix=$tmp/root/usr
every_command_runs "$prefix"
run 0 clang -fsyntax-only -I "$prefix/include" "$tmp/average.c"
run 0 lowproof fuzz "$tmp/average.c" --time 1

run 0 groff -man -Tascii -P-cbou -ww "$prefix/share/man/man1/lowproof.1"
equal "$(cat "$err")" ''
out_has '--allow-unproved'

# shellcheck disable=SC1091
. "$prefix/share/bash-completion/completions/lowproof"
completions() {
  COMP_WORDS=(lowproof "$@")
  COMP_CWORD=$#
  _lowproof lowproof "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
  echo "${COMPREPLY[*]}"
}
equal "$(completions pro)" prove
equal "$(completions prove --allow)" --allow-unproved
equal "$(completions prove uaddsat-c)" uaddsat-carry
equal "$(completions prove --before flo)" floor.mir
equal "$(completions prove --timeout flo)" ''
