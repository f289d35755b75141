#!/usr/bin/env bash
# At least 5,000 mutants of AArch64 and RISC-V assembly that behave differently under QEMU, and
# 1,000 of x86-64 that do on the host. None is proved.
. tests/support/lib.sh
need llc-22 ld.lld-22 qemu-aarch64 qemu-riscv32 qemu-riscv64

mutants=$(dirname "$LOWPROOF")/tests/mutation_code_mutants
"$mutants" 220 5000 0 'aarch64|riscv'
"$mutants" 150 1000 0 x86
