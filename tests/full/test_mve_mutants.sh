#!/usr/bin/env bash
# At least 2,000 mutants of MVE assembly that behave differently under QEMU, and none proved.
. tests/support/lib.sh
need llc-22 ld.lld-22 qemu-arm

"$(dirname "$LOWPROOF")/tests/mutation_code_mutants" 300 2000 0 thumb
