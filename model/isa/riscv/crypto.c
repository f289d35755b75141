// Scalar cryptography. Each instruction has the meaning of the intrinsic of its name.
#include "model/isa/riscv/riscv.h"

#include <ctype.h>

static void as_intrinsic(Act *a) {
  uint32_t width = a->row->parameter & WORD ? 32 : xlen(a);
  char *name = arena_printf(a->g->arena, "llvm.riscv.%s", a->instruction->opcode);
  for (char *at = name; *at; at++)
    *at = (char)tolower((unsigned char)*at);
  Term in[3] = {0};
  for (uint32_t i = 0; i + 1 < operand_total(a) && i < COUNT_OF(in); i++)
    in[i] = t_zext(a->g, rv_source(a, i + 1), width);
  rv_put(a, 0, generic_result(a, name, width, in[0], in[1], in[2]));
}

static const Row rows[] = {
    {ROW("SHA256{SIG,SUM}{0,1}", as_intrinsic, WORD)},
    {ROW("SHA512{SIG,SUM}{0,1}", as_intrinsic, 0)},
    {ROW("SHA512{SIG0H,SIG0L,SIG1H,SIG1L,SUM0R,SUM1R}", as_intrinsic, WORD)},
    {ROW("SM3P{0,1}", as_intrinsic, WORD)},
    {ROW("SM4{ED,KS}", as_intrinsic, WORD)},
    {ROW("AES32{E,D}S{,M}I", as_intrinsic, WORD)},
    {ROW("AES64{ES,ESM,DS,DSM,IM,KS1I,KS2}", as_intrinsic, 0)},
};

const RowFamily riscv_crypto = {"RISC-V unprivileged ISA: scalar cryptography", rows,
                                COUNT_OF(rows)};
