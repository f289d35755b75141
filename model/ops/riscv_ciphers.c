// RISC-V's intrinsics for AES and SM4. The instructions have the same meanings.
#include "model/ops/ops.h"

enum { AES_FIELD = 0x11b, SM4_FIELD = 0x1f5 };
typedef enum { AES_FORWARD, AES_INVERSE, SM4 } Box;

// The exclusive or of the byte's rotations to the left by each amount in the set.
static uint8_t rotations(uint32_t byte, uint32_t amounts) {
  uint32_t sum = 0;
  for (uint32_t i = 0; i < 8; i++)
    sum ^= amounts >> i & 1 ? byte << i | byte >> (8 - i) : 0;
  return (uint8_t)sum;
}

static uint32_t field_product(uint32_t x, uint32_t y, uint32_t field) {
  uint32_t product = 0;
  for (; y; y >>= 1, x = x << 1 ^ (x >> 7 ? field : 0))
    product ^= y & 1 ? x : 0;
  return product;
}

// To the power of 254, which is 2 + 4 + ... + 128.
static uint32_t field_inverse(uint32_t x, uint32_t field) {
  uint32_t product = 1;
  for (int i = 0; i < 7; i++) {
    x = field_product(x, x, field);
    product = field_product(product, x, field);
  }
  return product;
}

static uint32_t box_entry(Box box, uint32_t x) {
  if (box == AES_FORWARD)
    return rotations(field_inverse(x, AES_FIELD), 0x1f) ^ 0x63U;
  if (box == AES_INVERSE)
    return field_inverse(rotations(x, 0x4a) ^ 0x05U, AES_FIELD);
  return rotations(field_inverse(rotations(x, 0xcb) ^ 0xd3U, SM4_FIELD), 0xcb) ^ 0xd3U;
}

static Term byte_of(Graph *g, Term x, uint32_t index) { return t_extract(g, x, 8 * index, 8); }

// Every byte goes through the box.
static Term substitute(Graph *g, Box box, Term x) {
  enum { TABLE_BITS = 8 * 256 };
  uint64_t limbs[TABLE_BITS / 64] = {0};
  for (uint32_t i = 0; i < 256; i++)
    limbs[i / 8] |= (uint64_t)box_entry(box, i) << i % 8 * 8;
  Term table = term_constant(g, bits_from_limbs(g->arena, TABLE_BITS, limbs)), result = 0;
  for (uint32_t i = 0; i < term_width(g, x) / 8; i++) {
    Term offset = t_zext(g, t_concat(g, byte_of(g, x, i), t_zero(g, 3)), TABLE_BITS);
    result = t_concat(g, t_zext(g, t_binary(g, T_LSHR, table, offset), 8), result);
  }
  return result;
}

static Term times(Graph *g, Term byte, uint32_t factor) {
  Term product = t_zero(g, 8);
  for (; factor; factor >>= 1) {
    product = factor & 1 ? t_xor(g, product, byte) : product;
    Term carry = t_ite(g, t_sign(g, byte), t_const(g, 8, AES_FIELD), t_zero(g, 8));
    byte = t_xor(g, t_concat(g, t_zext(g, byte, 7), t_bool(g, false)), carry);
  }
  return product;
}

// MixColumns, or its inverse, on each word.
static Term mix_columns(Graph *g, Box box, Term x) {
  static const uint32_t factors[][4] = {{2, 3, 1, 1}, {14, 11, 13, 9}};
  Term result = 0;
  for (uint32_t i = 0; i < term_width(g, x) / 8; i++) {
    Term sum = t_zero(g, 8);
    for (uint32_t k = 0; k < 4; k++)
      sum = t_xor(g, sum, times(g, byte_of(g, x, i / 4 * 4 + (i + k) % 4), factors[box][k]));
    result = t_concat(g, sum, result);
  }
  return result;
}

static Term rotated_left(Graph *g, Term word, uint32_t amount) {
  return t_extract(g, t_concat(g, word, word), 32 - amount, 32);
}

// A round on the byte of the second operand that the third names, added to the first.
static Term on_one_byte(Step *s, Box box, Term (*spread)(Step *, Term)) {
  Graph *g = s->g;
  uint32_t index = (uint32_t)immediate(s, 2) % 4;
  Term word = t_zext(g, substitute(g, box, byte_of(g, s->x[1], index)), 32);
  Term sum = t_xor(g, t_zext(g, s->x[0], 32), rotated_left(g, spread(s, word), 8 * index));
  return t_sext(g, sum, s->width);
}

enum { DECRYPTS = 1, MIXES = 2 };

static Box aes_box(const Step *s) { return parameter(s) & DECRYPTS ? AES_INVERSE : AES_FORWARD; }

static Term aes_spread(Step *s, Term x) {
  return parameter(s) & MIXES ? mix_columns(s->g, aes_box(s), x) : x;
}

static Term aes_byte(Step *s) { return on_one_byte(s, aes_box(s), aes_spread); }

// The low two columns of a round on the state whose low half is the first operand.
static Term aes_half(Step *s) {
  Term state = t_concat(s->g, s->x[1], s->x[0]), shifted = 0;
  for (uint32_t i = 0; i < 8; i++) {
    uint32_t row = i % 4, column = (i / 4 + (parameter(s) & DECRYPTS ? 4 - row : row)) % 4;
    shifted = t_concat(s->g, byte_of(s->g, state, 4 * column + row), shifted);
  }
  return aes_spread(s, substitute(s->g, aes_box(s), shifted));
}

static Term aes_unmix(Step *s) { return mix_columns(s->g, AES_INVERSE, s->x[0]); }

static Term aes_key_word(Step *s) {
  enum { WITHOUT_CONSTANT = 10 };
  uint64_t round = immediate(s, 1);
  if (round > WITHOUT_CONSTANT)
    machine_malformed(s->m, "the round is out of range");
  uint32_t constant = round < WITHOUT_CONSTANT;
  for (uint64_t i = 0; constant && i < round; i++)
    constant = field_product(constant, 2, AES_FIELD);
  Term word = rotated_left(s->g, t_extract(s->g, s->x[0], 32, 32), constant ? 24 : 0);
  word = t_xor(s->g, substitute(s->g, AES_FORWARD, word), t_const(s->g, 32, constant));
  return t_concat(s->g, word, word);
}

static Term aes_key_sums(Step *s) {
  Term low = t_xor(s->g, t_extract(s->g, s->x[0], 32, 32), t_zext(s->g, s->x[1], 32));
  return t_concat(s->g, t_xor(s->g, low, t_extract(s->g, s->x[1], 32, 32)), low);
}

// The linear step, as the set of its rotations.
enum { SM4_ROUND = 1 | 1 << 2 | 1 << 10 | 1 << 18 | 1 << 24, SM4_KEY = 1 | 1 << 13 | 1 << 23 };

static Term reversed_bytes(Step *s, Term x) {
  Value in = value_of(s->g, x);
  return operation_call(s->m, "G_BSWAP", 0, in.type, &in, 1).at[0].bits;
}

// The cipher's words are big-endian, and the instructions take them as a plain load gives them.
static Term sm4_spread(Step *s, Term x) {
  Term sum = t_zero(s->g, 32);
  x = reversed_bytes(s, x);
  for (uint32_t amount = 0; amount < 31; amount++)
    if (parameter(s) >> amount & 1)
      sum = t_xor(s->g, sum, rotated_left(s->g, x, amount));
  return reversed_bytes(s, sum);
}

static Term sm4_byte(Step *s) { return on_one_byte(s, SM4, sm4_spread); }

static const Operation operations[] = {
    {ELEMENTWISE("llvm.riscv.aes32esi", "z=zz*", aes_byte, 0)},
    {ELEMENTWISE("llvm.riscv.aes32esmi", "z=zz*", aes_byte, MIXES)},
    {ELEMENTWISE("llvm.riscv.aes32dsi", "z=zz*", aes_byte, DECRYPTS)},
    {ELEMENTWISE("llvm.riscv.aes32dsmi", "z=zz*", aes_byte, DECRYPTS | MIXES)},
    {ELEMENTWISE("llvm.riscv.aes64es", "z=zz", aes_half, 0)},
    {ELEMENTWISE("llvm.riscv.aes64esm", "z=zz", aes_half, MIXES)},
    {ELEMENTWISE("llvm.riscv.aes64ds", "z=zz", aes_half, DECRYPTS)},
    {ELEMENTWISE("llvm.riscv.aes64dsm", "z=zz", aes_half, DECRYPTS | MIXES)},
    {ELEMENTWISE("llvm.riscv.aes64im", "z=z", aes_unmix, 0)},
    {ELEMENTWISE("llvm.riscv.aes64ks1i", "z=z*", aes_key_word, 0)},
    {ELEMENTWISE("llvm.riscv.aes64ks2", "z=zz", aes_key_sums, 0)},
    {ELEMENTWISE("llvm.riscv.sm4ed", "z=zz*", sm4_byte, SM4_ROUND)},
    {ELEMENTWISE("llvm.riscv.sm4ks", "z=zz*", sm4_byte, SM4_KEY)},
};

const Family riscv_ciphers_family = {"riscv", "riscv", operations, COUNT_OF(operations)};
