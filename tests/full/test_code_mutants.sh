#!/usr/bin/env bash
# At least 5,000 mutants of assembly that behave differently when executed, and none proved.
. tests/support/lib.sh
need llc-22 ld.lld-22 qemu-aarch64 qemu-riscv32 qemu-riscv64

"$(dirname "$LOWPROOF")/tests/mutation_code_mutants" 200 5000 0 'aarch64|riscv|x86'
