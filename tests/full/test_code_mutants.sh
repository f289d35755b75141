#!/usr/bin/env bash
# At least 5,000 mutants of assembly that behave differently when executed, and none proved.
. tests/support/lib.sh
need llc-22 ld.lld-22 qemu-aarch64 qemu-riscv32 qemu-riscv64 qemu-arm

"$(dirname "$LOWPROOF")/tests/mutation_code_mutants" 220 5000
