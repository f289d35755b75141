#!/usr/bin/env bash
# A value is shown as a float of its own format.
. tests/support/lib.sh

cat >"$tmp/f.ll" <<'END'
define bfloat @f(bfloat %x, half %y) {
  ret bfloat %x
}
END
run 0 lowproof eval "$tmp/f.ll" --set %x=0x4040 --set %y=0x4040
out_has '%x = 0x4040  (3.0)'
out_has '%y = 0x4040  (2.125)'
