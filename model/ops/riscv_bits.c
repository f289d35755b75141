// RISC-V's intrinsics for bit manipulation and hashes. The instructions have the same meanings.
#include "model/ops/ops.h"

static Term combine_bytes(Step *s) {
  Term result = 0;
  for (uint32_t low = 0; low + 8 <= s->width; low += 8) {
    Term any = t_not(s->g, t_is_zero(s->g, t_extract(s->g, s->x[0], low, 8)));
    result = t_concat(s->g, t_sext(s->g, any, 8), result);
  }
  return result;
}

enum { WITHIN_BYTES, ZIP, UNZIP };

static Term permute_bits(Step *s) {
  uint32_t half = s->width / 2;
  Term result = 0;
  for (uint32_t bit = 0; bit < s->width && s->width % 8 == 0; bit++) {
    uint32_t from = parameter(s) == WITHIN_BYTES ? bit ^ 7
                    : parameter(s) == ZIP        ? bit / 2 + bit % 2 * half
                                                 : bit % half * 2 + bit / half;
    result = t_concat(s->g, t_extract(s->g, s->x[0], from, 1), result);
  }
  return result;
}

enum { LOW, HIGH, REVERSED };

// Bit by bit, so that a narrow product is the same term as the part of a wide one that holds it.
static Term carryless(Step *s) {
  Graph *g = s->g;
  uint32_t first = parameter(s) == LOW ? 0 : s->width - (parameter(s) == REVERSED);
  Term result = 0;
  for (uint32_t bit = first; bit < first + s->width; bit++) {
    Term sum = t_bool(g, false);
    for (uint32_t i = bit < s->width ? 0 : bit - s->width + 1; i <= bit && i < s->width; i++) {
      Term x = t_extract(g, s->x[0], i, 1);
      sum = t_xor(g, sum, t_and(g, x, t_extract(g, s->x[1], bit - i, 1)));
    }
    result = t_concat(g, sum, result);
  }
  return result;
}

// Each group of the second operand picks a group of the first, or zero.
static Term crossbar(Step *s) {
  Graph *g = s->g;
  uint32_t size = (uint32_t)parameter(s);
  Term result = 0;
  for (uint32_t low = 0; low + size <= s->width; low += size) {
    Term index = t_zext(g, t_extract(g, s->x[1], low, size), s->width);
    Term moved = t_binary(g, T_LSHR, s->x[0], t_mul(g, index, t_const(g, s->width, size)));
    result = t_concat(g, t_zext(g, moved, size), result);
  }
  return result;
}

// Two rotations to the right, and a third that may be a shift.
#define MIX(first, second, third, shifts) ((first) | (second) << 6 | (third) << 12 | (shifts) << 18)

static Term mix(Graph *g, Term x, int recipe) {
  uint32_t width = term_width(g, x);
  Term sum = t_zero(g, width);
  for (int i = 0; i < 3; i++) {
    Term above = i == 2 && recipe >> 18 ? t_zero(g, width) : x;
    uint32_t amount = (uint32_t)recipe >> 6 * i & 63;
    sum = t_xor(g, sum, t_extract(g, t_concat(g, above, x), amount, width));
  }
  return sum;
}

// Older IR has these on 64 bits too.
static Term mix_word(Step *s) {
  return t_sext(s->g, mix(s->g, t_zext(s->g, s->x[0], 32), parameter(s)), s->width);
}

static Term mix_long(Step *s) { return mix(s->g, s->x[0], parameter(s)); }

// RV32 gets a half of the result from that half of the input and then the other.
static Term mix_low_half(Step *s) {
  return t_zext(s->g, mix(s->g, t_concat(s->g, s->x[1], s->x[0]), parameter(s)), s->width);
}

static Term mix_high_half(Step *s) {
  Term whole = mix(s->g, t_concat(s->g, s->x[0], s->x[1]), parameter(s));
  return t_extract(s->g, whole, s->width, s->width);
}

enum {
  SIG0 = MIX(1, 8, 7, 1),
  SIG1 = MIX(19, 61, 6, 1),
  SUM0 = MIX(28, 34, 39, 0),
  SUM1 = MIX(14, 18, 41, 0)
};

static const Operation operations[] = {
    {ELEMENTWISE("llvm.riscv.orc.b", "z=z", combine_bytes, 0)},
    {ELEMENTWISE("llvm.riscv.brev8", "z=z", permute_bits, WITHIN_BYTES)},
    {ELEMENTWISE("llvm.riscv.zip", "z=z", permute_bits, ZIP)},
    {ELEMENTWISE("llvm.riscv.unzip", "z=z", permute_bits, UNZIP)},
    {ELEMENTWISE("llvm.riscv.clmul", "z=zz", carryless, LOW)},
    {ELEMENTWISE("llvm.riscv.clmulh", "z=zz", carryless, HIGH)},
    {ELEMENTWISE("llvm.riscv.clmulr", "z=zz", carryless, REVERSED)},
    {ELEMENTWISE("llvm.riscv.xperm4", "z=zz", crossbar, 4)},
    {ELEMENTWISE("llvm.riscv.xperm8", "z=zz", crossbar, 8)},
    {ELEMENTWISE("llvm.riscv.sha256sig0", "z=z", mix_word, MIX(7, 18, 3, 1))},
    {ELEMENTWISE("llvm.riscv.sha256sig1", "z=z", mix_word, MIX(17, 19, 10, 1))},
    {ELEMENTWISE("llvm.riscv.sha256sum0", "z=z", mix_word, MIX(2, 13, 22, 0))},
    {ELEMENTWISE("llvm.riscv.sha256sum1", "z=z", mix_word, MIX(6, 11, 25, 0))},
    {ELEMENTWISE("llvm.riscv.sm3p0", "z=z", mix_word, MIX(0, 23, 15, 0))},
    {ELEMENTWISE("llvm.riscv.sm3p1", "z=z", mix_word, MIX(0, 17, 9, 0))},
    {ELEMENTWISE("llvm.riscv.sha512sig0", "z=z", mix_long, SIG0)},
    {ELEMENTWISE("llvm.riscv.sha512sig1", "z=z", mix_long, SIG1)},
    {ELEMENTWISE("llvm.riscv.sha512sum0", "z=z", mix_long, SUM0)},
    {ELEMENTWISE("llvm.riscv.sha512sum1", "z=z", mix_long, SUM1)},
    {ELEMENTWISE("llvm.riscv.sha512sig0l", "z=zz", mix_low_half, SIG0)},
    {ELEMENTWISE("llvm.riscv.sha512sig1l", "z=zz", mix_low_half, SIG1)},
    {ELEMENTWISE("llvm.riscv.sha512sum0r", "z=zz", mix_low_half, SUM0)},
    {ELEMENTWISE("llvm.riscv.sha512sum1r", "z=zz", mix_low_half, SUM1)},
    {ELEMENTWISE("llvm.riscv.sha512sig0h", "z=zz", mix_high_half, SIG0)},
    {ELEMENTWISE("llvm.riscv.sha512sig1h", "z=zz", mix_high_half, SIG1)},
};

const Family riscv_bits_family = {"riscv", "riscv", operations, COUNT_OF(operations)};
