#!/usr/bin/env bash
# At least 1,000 mutants of the assembly of lowproof's own C that behave differently when executed,
# and none proved.
. tests/support/lib.sh
need clang-22 llc-22 ld.lld-22 qemu-aarch64 qemu-riscv64
[[ -d /usr/aarch64-linux-gnu/include && -d /usr/riscv64-linux-gnu/include ]] ||
  skip "the C library's headers for AArch64 and RISC-V are not installed"

# gmp.h is there only for the host, whose types have the same sizes.
C_INCLUDE_PATH=/usr/include/$(cc -print-multiarch) \
  "$(dirname "$LOWPROOF")/tests/mutation_code_mutants" 14 1000 0 'aarch64|riscv64|x86' \
  model/term/primitives.h model/base/bits.c \
  lowerings/{buffer-offset,ctlz,itofp,mul-wide,uaddsat-umin,udiv32,udiv64}/model.c
