// Bit manipulation: Zba, Zbb, Zbc, Zbs, Zbkb and Zbkx.
#include "model/isa/riscv/riscv.h"

static Term index_of(Act *a, bool is_word) {
  return is_word ? t_zext(a->g, get(a, 1), 32) : get(a, 1);
}

static void shift_and_add(Act *a) {
  Term index = index_of(a, matched(a, 1, "_UW"));
  put(a, 0, rv_scaled(a, get(a, 2), index, matched_number(a, 0)));
}

static void shift_word(Act *a) {
  put(a, 0, rv_scaled(a, t_zero(a->g, xlen(a)), index_of(a, true), rv_small(a, 2, 63)));
}

static void with_inverse(Act *a) {
  Term x = get(a, 1);
  put(a, 0, t_binary(a->g, (CoreOp)a->row->parameter, x, t_not(a->g, get(a, 2))));
}

void rv_single_bit(Act *a) {
  Graph *g = a->g;
  Term x = get(a, 1), one = t_const(g, xlen(a), 1);
  Term index = t_zext(g, t_zext(g, rv_source(a, 2), (uint32_t)__builtin_ctz(xlen(a))), xlen(a));
  Term bit = t_binary(g, T_SHL, one, index);
  put(a, 0,
      matched(a, 0, "CLR")   ? t_and(g, x, t_not(g, bit))
      : matched(a, 0, "SET") ? t_or(g, x, bit)
      : matched(a, 0, "INV") ? t_xor(g, x, bit)
                             : t_and(g, t_binary(g, T_LSHR, x, index), one));
}

static void pack(Act *a) {
  uint32_t half = matched(a, 0, "H") ? 8 : matched(a, 0, "W") ? 16 : xlen(a) / 2;
  Term low = t_zext(a->g, get(a, 1), half);
  Term both = t_concat(a->g, t_zext(a->g, get(a, 2), half), low);
  put(a, 0, extend(a->g, matched(a, 0, "W"), both, xlen(a)));
}

static const Row rows[] = {
    {ROW("{,SH1,SH2,SH3}ADD{,_UW}", shift_and_add, 0)},
    {ROW("SLLI_UW", shift_word, 0)},
    {ROW("ANDN", with_inverse, T_AND)},
    {ROW("ORN", with_inverse, T_OR)},
    {ROW("XNOR", with_inverse, T_XOR)},
    {ROW("CLZ", rv_generic, 0), .generic = "G_CTLZ"},
    {ROW("CTZ", rv_generic, 0), .generic = "G_CTTZ"},
    {ROW("CPOP", rv_generic, 0), .generic = "G_CTPOP"},
    {ROW("CLZW", rv_generic, WORD), .generic = "G_CTLZ"},
    {ROW("CTZW", rv_generic, WORD), .generic = "G_CTTZ"},
    {ROW("CPOPW", rv_generic, WORD), .generic = "G_CTPOP"},
    {ROW("MIN", rv_generic, 0), .generic = "G_SMIN"},
    {ROW("MAX", rv_generic, 0), .generic = "G_SMAX"},
    {ROW("MINU", rv_generic, 0), .generic = "G_UMIN"},
    {ROW("MAXU", rv_generic, 0), .generic = "G_UMAX"},
    {ROW("ROL", rv_generic, 0), .generic = "G_ROTL"},
    {ROW("ROR{,I}", rv_generic, 0), .generic = "G_ROTR"},
    {ROW("ROLW", rv_generic, WORD), .generic = "G_ROTL"},
    {ROW("ROR{,I}W", rv_generic, WORD), .generic = "G_ROTR"},
    {ROW("REV8_RV{32,64}", rv_generic, 0), .generic = "G_BSWAP"},
    {ROW("{,C_}SEXT_B", rv_extend, -8)},
    {ROW("{,C_}SEXT_H", rv_extend, -16)},
    {ROW("C_ZEXT_B", rv_extend, 8)},
    {ROW("{C_ZEXT_H,ZEXT_H_RV32,ZEXT_H_RV64}", rv_extend, 16)},
    {ROW("C_ZEXT_W", rv_extend, 32)},
    {ROW("B{CLR,SET,INV,EXT}{,I}", rv_single_bit, 0)},
    {ROW("PACK{,H,W}", pack, 0)},
    {ROW("ORC_B", rv_generic, 0), .generic = "llvm.riscv.orc.b"},
    {ROW("BREV8", rv_generic, 0), .generic = "llvm.riscv.brev8"},
    {ROW("ZIP_RV32", rv_generic, 0), .generic = "llvm.riscv.zip"},
    {ROW("UNZIP_RV32", rv_generic, 0), .generic = "llvm.riscv.unzip"},
    {ROW("CLMUL", rv_generic, 0), .generic = "llvm.riscv.clmul"},
    {ROW("CLMULH", rv_generic, 0), .generic = "llvm.riscv.clmulh"},
    {ROW("CLMULR", rv_generic, 0), .generic = "llvm.riscv.clmulr"},
    {ROW("XPERM4", rv_generic, 0), .generic = "llvm.riscv.xperm4"},
    {ROW("XPERM8", rv_generic, 0), .generic = "llvm.riscv.xperm8"},
};

const RowFamily riscv_bits = {"RISC-V unprivileged ISA: bit manipulation", rows, COUNT_OF(rows)};
