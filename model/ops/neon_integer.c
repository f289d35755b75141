// AArch64's intrinsics that work on each integer of a vector alone.
#include "model/ops/integer.h"
#include "model/ops/neon.h"

static Term widened(Step *s, uint32_t index, uint32_t width) {
  return extend(s->g, is_signed(s), s->x[index], width);
}

static Term least(Step *s, uint32_t width) { return integer_limit(s->g, width, true, false); }

enum { CEILING = 2, SUBTRACTS = 4 };

static Term halve(Step *s) {
  Term sum = t_binary(s->g, parameter(s) & SUBTRACTS ? T_SUB : T_ADD, widened(s, 0, s->width + 1),
                      widened(s, 1, s->width + 1));
  return t_extract(s->g, t_add_const(s->g, sum, parameter(s) & CEILING ? 1 : 0), 1, s->width);
}

static Term high_half(Step *s) {
  Graph *g = s->g;
  Term sum = t_binary(g, parameter(s) & SUBTRACTS ? T_SUB : T_ADD, s->x[0], s->x[1]);
  if (parameter(s) & CEILING)
    sum = t_add(g, sum, t_mask(g, term_width(g, sum), s->width - 1, 1));
  return t_extract(g, sum, s->width, s->width);
}

// The second operand has the other signedness.
static Term add_mixed(Step *s) {
  Term other = extend(s->g, !is_signed(s), s->x[1], s->width + 2);
  return saturate(s->g, t_add(s->g, widened(s, 0, s->width + 2), other), s->width, is_signed(s));
}

static Term negate_saturating(Step *s) {
  Graph *g = s->g;
  Term x = s->x[0], result = parameter(s) ? t_neg(g, x) : t_ite(g, t_sign(g, x), t_neg(g, x), x);
  return t_ite(g, t_eq(g, x, least(s, s->width)), t_not(g, least(s, s->width)), result);
}

static Term product_of(Graph *g, Term x, Term y) {
  return t_mul(g, t_sext(g, x, 2 * term_width(g, x)), t_sext(g, y, 2 * term_width(g, x)));
}

// Only the square of the least value is too large when it is doubled.
static Term unless_both_least(Step *s, Term result) {
  Graph *g = s->g;
  Term limit = least(s, term_width(g, s->x[0]));
  return t_ite(g, t_and(g, t_eq(g, s->x[0], limit), t_eq(g, s->x[1], limit)),
               t_not(g, least(s, s->width)), result);
}

static Term doubled_long(Step *s) {
  Term product = t_zext(s->g, product_of(s->g, s->x[0], s->x[1]), s->width - 1);
  return unless_both_least(s, t_concat(s->g, product, t_bool(s->g, false)));
}

static Term rounding_half(Step *s) { return t_mask(s->g, 2 * s->width, s->width - 2, 1); }

static Term doubled_high(Step *s) {
  Term product = product_of(s->g, s->x[0], s->x[1]);
  if (parameter(s) & CEILING)
    product = t_add(s->g, product, rounding_half(s));
  return unless_both_least(s, t_extract(s->g, product, s->width - 1, s->width));
}

static void doubled_high_by_lane(Step *s) {
  uint64_t lane = immediate(s, 2);
  Value in[] = {s->in[0], value_new(s->g, s->out[0].type)};
  if (lane >= s->in[1].count)
    machine_fail(s->m, "%s with these operands", s->operation->opcode);
  for (uint32_t i = 0; i < in[1].count && !s->m->failure; i++)
    in[1].at[i] = s->in[1].at[lane];
  s->out[0] = operation_call(s->m, parameter(s) & CEILING ? NEON("sqrdmulh") : NEON("sqdmulh"), 0,
                             s->out[0].type, in, 2);
}

static Term accumulate_doubled_high(Step *s) {
  Graph *g = s->g;
  Term rounded = t_binary(g, parameter(s) & SUBTRACTS ? T_SUB : T_ADD, rounding_half(s),
                          product_of(g, s->x[1], s->x[2]));
  Term high = t_sext(g, t_extract(g, rounded, s->width - 1, s->width + 1), s->width + 2);
  return saturate(g, t_add(g, t_sext(g, s->x[0], s->width + 2), high), s->width, true);
}

static Term carryless_product(Graph *g, Term x, Term y, uint32_t width) {
  Term product = t_zero(g, width), wide = t_zext(g, x, width);
  for (uint32_t i = 0; i < term_width(g, y); i++) {
    Term factor = t_ite(g, t_extract(g, y, i, 1), wide, t_zero(g, width));
    product = t_xor(g, product, t_binary(g, T_SHL, factor, t_const(g, width, i)));
  }
  return product;
}

static Term polynomial(Step *s) { return carryless_product(s->g, s->x[0], s->x[1], s->width); }

static void polynomial_of_words(Step *s) {
  Value product = operation_call(s->m, NEON("pmull"), 0, scalar_type(128), s->in, 2);
  s->out[0] = value_cast(s->g, product, s->out[0].type);
}

enum { ROUNDS = 2, SATURATES = 4, TO_UNSIGNED = 8 };

static Term shifted_right(Step *s, Term amount) {
  Graph *g = s->g;
  CoreOp op = is_signed(s) ? T_ASHR : T_LSHR;
  Term result = t_binary(g, op, s->x[0], amount);
  if (!(parameter(s) & ROUNDS))
    return result;
  Term last_out = t_zext(g, t_binary(g, op, s->x[0], t_add_const(g, amount, -1)), 1);
  return t_add(g, result, t_zext(g, last_out, term_width(g, result)));
}

static Term shifted_left(Step *s, Term amount) {
  Graph *g = s->g;
  Term x = s->x[0], result = t_binary(g, T_SHL, x, amount);
  if (!(parameter(s) & SATURATES))
    return result;
  bool to_signed = is_signed(s) && !(parameter(s) & TO_UNSIGNED);
  Term fits = t_eq(g, t_binary(g, to_signed ? T_ASHR : T_LSHR, result, amount), x);
  Term negative = is_signed(s) ? t_sign(g, x) : t_bool(g, false);
  if (!to_signed)
    fits = t_and(g, fits, t_not(g, negative));
  return t_ite(g, fits, result,
               t_ite(g, negative, integer_limit(g, s->width, to_signed, false),
                     integer_limit(g, s->width, to_signed, true)));
}

// The amount is a signed byte, and negative for a shift to the right.
static Term shift(Step *s) {
  Graph *g = s->g;
  Term amount = t_zext(g, s->x[1], 8), right = t_sign(g, amount);
  if (parameter(s) & TO_UNSIGNED && !term_is_zero(g, right))
    machine_fail(s->m, "%s with this amount", s->operation->opcode);
  Term left = term_is_ones(g, right) ? s->x[0] : shifted_left(s, t_zext(g, amount, s->width));
  if (term_is_zero(g, right))
    return left;
  return t_ite(g, right, shifted_right(s, t_zext(g, t_neg(g, amount), s->width)), left);
}

static uint32_t constant_amount(Step *s, uint32_t index, uint32_t lowest) {
  uint64_t amount = immediate(s, index);
  if (amount - lowest < s->width)
    return (uint32_t)amount;
  machine_fail(s->m, "%s with this amount", s->operation->opcode);
  return lowest;
}

static Term narrowed(Step *s, Term x) {
  if (!(parameter(s) & SATURATES))
    return t_zext(s->g, x, s->width);
  return saturate(s->g, extend(s->g, is_signed(s), x, term_width(s->g, x) + 1), s->width,
                  is_signed(s) && !(parameter(s) & TO_UNSIGNED));
}

static Term narrow(Step *s) { return narrowed(s, s->x[0]); }

static Term shift_and_narrow(Step *s) {
  Term amount = t_const(s->g, term_width(s->g, s->x[0]), constant_amount(s, 1, 1));
  return narrowed(s, shifted_right(s, amount));
}

static Term shift_and_insert(Step *s) {
  Graph *g = s->g;
  CoreOp op = (CoreOp)parameter(s);
  Term amount = t_const(g, s->width, constant_amount(s, 2, op == T_LSHR));
  Term kept = t_not(g, t_binary(g, op, t_ones(g, s->width), amount));
  return t_or(g, t_and(g, s->x[0], kept), t_binary(g, op, s->x[1], amount));
}

static void count_signs(Step *s) {
  s->out[0] = operation_call(s->m, "G_CTLS", 0, s->out[0].type, s->in, 1);
}

static Term three_way_logic(Step *s) {
  Graph *g = s->g;
  return parameter(s) ? t_xor(g, s->x[0], t_and(g, s->x[1], t_not(g, s->x[2])))
                      : t_xor(g, t_xor(g, s->x[0], s->x[1]), s->x[2]);
}

static Term rotated_right(Step *s, Term x, uint32_t amount) {
  return t_extract(s->g, t_concat(s->g, x, x), amount, s->width);
}

static Term rotate_then_xor(Step *s) {
  return t_xor(s->g, s->x[0], rotated_right(s, s->x[1], s->width - 1));
}

static Term xor_then_rotate(Step *s) {
  return rotated_right(s, t_xor(s->g, s->x[0], s->x[1]), constant_amount(s, 2, 0));
}

// The parameter is the number of bits of data. It is linear, so each bit adds a constant.
enum { CASTAGNOLI = 1 };

static Term checksum(Step *s) {
  Graph *g = s->g;
  uint32_t count = (uint32_t)(parameter(s) & ~CASTAGNOLI), width = count < 32 ? 32 : count;
  uint32_t polynomial = parameter(s) & CASTAGNOLI ? 0x82f63b78 : 0xedb88320, addend = polynomial;
  Term bits = t_xor(g, t_zext(g, s->x[0], width), t_zext(g, t_zext(g, s->x[1], count), width));
  Term result = t_zext(g, t_binary(g, T_LSHR, bits, t_const(g, width, count)), 32);
  for (uint32_t i = count; i--; addend = addend >> 1 ^ (addend & 1 ? polynomial : 0))
    result =
        t_xor(g, result, t_and(g, t_sext(g, t_extract(g, bits, i, 1), 32), t_const(g, 32, addend)));
  return result;
}

#define BOTH(name, types, meaning, value)                                                          \
  {ELEMENTWISE(NEON("s" name), types, meaning, SIGNED | (value))}, {                               \
    ELEMENTWISE(NEON("u" name), types, meaning, value)                                             \
  }
#define CHECKSUMS(letter, bits)                                                                    \
  {ELEMENTWISE("llvm.aarch64.crc32" letter, "z=zx", checksum, bits)}, {                            \
    ELEMENTWISE("llvm.aarch64.crc32c" letter, "z=zx", checksum, CASTAGNOLI | (bits))               \
  }

static const Operation operations[] = {
    BOTH("hadd", "i=ii", halve, 0),
    BOTH("rhadd", "i=ii", halve, CEILING),
    BOTH("hsub", "i=ii", halve, SUBTRACTS),
    {ELEMENTWISE(NEON("addhn"), "n=ii", high_half, 0)},
    {ELEMENTWISE(NEON("subhn"), "n=ii", high_half, SUBTRACTS)},
    {ELEMENTWISE(NEON("raddhn"), "n=ii", high_half, CEILING)},
    {ELEMENTWISE(NEON("rsubhn"), "n=ii", high_half, CEILING | SUBTRACTS)},
    {ELEMENTWISE(NEON("suqadd"), "i=ii", add_mixed, SIGNED)},
    {ELEMENTWISE(NEON("usqadd"), "i=ii", add_mixed, UNSIGNED)},
    {ELEMENTWISE(NEON("sqabs"), "i=i", negate_saturating, false)},
    {ELEMENTWISE(NEON("sqneg"), "i=i", negate_saturating, true)},
    {ELEMENTWISE(NEON("sqdmull"), "w=ii", doubled_long, 0)},
    {ELEMENTWISE(NEON("sqdmulls.scalar"), "w=ii", doubled_long, 0)},
    {ELEMENTWISE(NEON("sqdmulh"), "i=ii", doubled_high, 0)},
    {ELEMENTWISE(NEON("sqrdmulh"), "i=ii", doubled_high, CEILING)},
    {WHOLE(NEON("sqdmulh.lane"), "v=vy*", doubled_high_by_lane, 0)},
    {WHOLE(NEON("sqdmulh.laneq"), "v=vy*", doubled_high_by_lane, 0)},
    {WHOLE(NEON("sqrdmulh.lane"), "v=vy*", doubled_high_by_lane, CEILING)},
    {WHOLE(NEON("sqrdmulh.laneq"), "v=vy*", doubled_high_by_lane, CEILING)},
    {ELEMENTWISE(NEON("sqrdmlah"), "i=iii", accumulate_doubled_high, 0)},
    {ELEMENTWISE(NEON("sqrdmlsh"), "i=iii", accumulate_doubled_high, SUBTRACTS)},
    {ELEMENTWISE(NEON("pmul"), "i=ii", polynomial, 0)},
    {ELEMENTWISE(NEON("pmull"), "w=ii", polynomial, 0)},
    {WHOLE(NEON("pmull64"), "z=ii", polynomial_of_words, 0)},
    BOTH("shl", "i=ii", shift, 0),
    BOTH("rshl", "i=ii", shift, ROUNDS),
    BOTH("qshl", "i=ii", shift, SATURATES),
    BOTH("qrshl", "i=ii", shift, SATURATES | ROUNDS),
    {ELEMENTWISE(NEON("sqshlu"), "i=ii", shift, SIGNED | SATURATES | TO_UNSIGNED)},
    BOTH("qxtn", "n=i", narrow, SATURATES),
    {ELEMENTWISE(NEON("sqxtun"), "n=i", narrow, SIGNED | SATURATES | TO_UNSIGNED)},
    {ELEMENTWISE(NEON("scalar.sqxtn"), "n=i", narrow, SIGNED | SATURATES)},
    {ELEMENTWISE(NEON("scalar.uqxtn"), "n=i", narrow, SATURATES)},
    {ELEMENTWISE(NEON("scalar.sqxtun"), "n=i", narrow, SIGNED | SATURATES | TO_UNSIGNED)},
    {ELEMENTWISE(NEON("rshrn"), "n=i*", shift_and_narrow, ROUNDS)},
    BOTH("qshrn", "n=i*", shift_and_narrow, SATURATES),
    BOTH("qrshrn", "n=i*", shift_and_narrow, SATURATES | ROUNDS),
    {ELEMENTWISE(NEON("sqshrun"), "n=i*", shift_and_narrow, SIGNED | SATURATES | TO_UNSIGNED)},
    {ELEMENTWISE(NEON("sqrshrun"), "n=i*", shift_and_narrow,
                 SIGNED | SATURATES | TO_UNSIGNED | ROUNDS)},
    {ELEMENTWISE(NEON("vsli"), "i=ii*", shift_and_insert, T_SHL)},
    {ELEMENTWISE(NEON("vsri"), "i=ii*", shift_and_insert, T_LSHR)},
    {WHOLE(NEON("cls"), "i=i", count_signs, 0)},
    {ELEMENTWISE("llvm.aarch64.crypto.eor3s", "i=iii", three_way_logic, false)},
    {ELEMENTWISE("llvm.aarch64.crypto.eor3u", "i=iii", three_way_logic, false)},
    {ELEMENTWISE("llvm.aarch64.crypto.bcaxs", "i=iii", three_way_logic, true)},
    {ELEMENTWISE("llvm.aarch64.crypto.bcaxu", "i=iii", three_way_logic, true)},
    {ELEMENTWISE("llvm.aarch64.crypto.rax1", "i=ii", rotate_then_xor, 0)},
    {ELEMENTWISE("llvm.aarch64.crypto.xar", "i=ii*", xor_then_rotate, 0)},
    CHECKSUMS("b", 8),
    CHECKSUMS("h", 16),
    CHECKSUMS("w", 32),
    CHECKSUMS("x", 64),
};

const Family neon_integer_family = {"aarch64", "aarch64", operations, COUNT_OF(operations)};
