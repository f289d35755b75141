// Rules for sums, products, quotients, shifts and bit counts. A legalizer widens these operations,
// so many rules narrow them again.
#include "model/term/pieces.h"
#include "model/term/rule.h"

// The exponent, or -1 if `t` is not a constant power of two.
static int64_t power_of_two(const Graph *g, Term t) {
  if (!term_is_const(g, t) || term_is_zero(g, t))
    return -1;
  uint32_t zeros = trailing_run(term_bits(g, t), false);
  return zeros + 1 == unsigned_width(g, t) ? (int64_t)zeros : -1;
}

static Term above(Graph *g, Term t, uint32_t low) {
  return t_extract(g, t, low, term_width(g, t) - low);
}

static Term on_low_bits(Graph *g, Node n, uint32_t width) {
  return t_binary(g, n.op, t_zext(g, n.arg[0], width), t_zext(g, n.arg[1], width));
}

static Term zero_operand(Graph *g, Node n) {
  if (term_is_zero(g, n.arg[1]))
    return n.arg[n.op == T_MUL];
  return n.op != T_SUB && n.op != T_ADD && term_is_zero(g, n.arg[0]) ? n.arg[0] : 0;
}

static Term one_bit_arithmetic(Graph *g, Node n) {
  return n.width == 1 ? t_binary(g, n.op == T_MUL ? T_AND : T_XOR, n.arg[0], n.arg[1]) : 0;
}

static Term subtract_constant(Graph *g, Node n) {
  return term_is_const(g, n.arg[1]) ? t_add(g, n.arg[0], t_neg(g, n.arg[1])) : 0;
}

// Splits x + c, or the constant c, which is 0 + c. Other terms have no offset.
static Term take_offset(Graph *g, Term *t) {
  Node n = term_node(g, *t);
  if (n.op == T_ADD && term_is_const(g, n.arg[1])) {
    *t = n.arg[0];
    return n.arg[1];
  }
  Term zero = t_zero(g, n.width), offset = n.op == T_CONST ? *t : zero;
  *t = n.op == T_CONST ? zero : *t;
  return offset;
}

static Term constant_goes_last(Graph *g, Node n) {
  Term a = n.arg[0], b = n.arg[1];
  Term first = take_offset(g, &a), second = take_offset(g, &b);
  if (a == n.arg[0] && (b == n.arg[1] || term_is_const(g, n.arg[1])))
    return 0;
  return t_add(g, t_binary(g, n.op, a, b), t_binary(g, n.op, first, second));
}

static Term addend_cancels(Graph *g, Node n) {
  for (unsigned i = 0; i < 2; i++) {
    Node inner = term_node(g, n.arg[i]);
    if (inner.op == T_SUB && inner.arg[1] == n.arg[!i])
      return inner.arg[0];
    if (inner.op == T_SUB && term_is_zero(g, inner.arg[0]) && !term_is_const(g, n.arg[!i]))
      return t_sub(g, n.arg[!i], inner.arg[1]);
  }
  return 0;
}

static Term subtrahend_cancels(Graph *g, Node n) {
  Node a = term_node(g, n.arg[0]), b = term_node(g, n.arg[1]);
  if (n.arg[0] == n.arg[1])
    return t_zero(g, n.width);
  if (b.op == T_SUB &&
      (b.arg[0] == n.arg[0] || term_is_zero(g, b.arg[0]) || term_is_zero(g, n.arg[0])))
    return t_add(g, t_sub(g, n.arg[0], b.arg[0]), b.arg[1]);
  for (unsigned i = 0; i < 2; i++) {
    if (a.op == T_ADD && a.arg[i] == n.arg[1])
      return a.arg[!i];
    if (b.op == T_ADD && b.arg[i] == n.arg[0])
      return t_neg(g, b.arg[!i]);
    for (unsigned k = 0; k < 2 && a.op == T_ADD && b.op == T_ADD; k++)
      if (a.arg[i] == b.arg[k])
        return t_sub(g, a.arg[!i], b.arg[!k]);
  }
  return 0;
}

static Term add_disjoint_pieces(Graph *g, Node n) {
  if (term_op(g, n.arg[0]) != T_CONCAT)
    return 0;
  Bits overlap = fold_binary(g, T_AND, term_greatest(g, n.arg[0]), term_greatest(g, n.arg[1]));
  return bits_is_zero(overlap) ? t_or(g, n.arg[0], n.arg[1]) : 0;
}

// An aligned address plus an offset keeps its low bits constant.
static Term constant_low_bits(Graph *g, Node n) {
  Term a = bottom_piece(g, n.arg[0]), b = bottom_piece(g, n.arg[1]);
  if (!term_is_const(g, a) || !term_is_const(g, b))
    return 0;
  uint32_t low = MIN(term_width(g, a), term_width(g, b));
  if (low == n.width)
    return 0;
  Term sum = t_binary(g, n.op, t_zext(g, t_zext(g, a, low), n.width),
                      t_zext(g, t_zext(g, b, low), n.width));
  Term high = t_binary(g, n.op, above(g, n.arg[0], low), above(g, n.arg[1], low));
  return t_concat(g, t_add(g, high, above(g, sum, low)), t_zext(g, sum, low));
}

static Term multiply_by_simple_constant(Graph *g, Node n) {
  int64_t shift = power_of_two(g, n.arg[1]);
  if (shift >= 0)
    return t_binary(g, T_SHL, n.arg[0], t_const(g, n.width, (uint64_t)shift));
  Term opposite = term_is_const(g, n.arg[1]) ? t_neg(g, n.arg[1]) : 0;
  return opposite && power_of_two(g, opposite) >= 0 ? t_neg(g, t_mul(g, n.arg[0], opposite)) : 0;
}

// A product of extended values is the extension of one that is just wide enough.
static Term narrow_product(Graph *g, Node n) {
  if (term_is_const(g, n.arg[1]))
    return 0;
  uint32_t width = unsigned_width(g, n.arg[0]) + unsigned_width(g, n.arg[1]);
  if (width < n.width)
    return t_zext(g, on_low_bits(g, n, width), n.width);
  width = signed_width(g, n.arg[0]) + signed_width(g, n.arg[1]);
  return width < n.width ? t_sext(g, on_low_bits(g, n, width), n.width) : 0;
}

static bool is_simple_factor(const Graph *g, Term t) {
  return term_is_zero(g, t) || term_is_ones(g, t) || power_of_two(g, t) >= 0;
}

// Such as a sign, or a truth value.
static Term multiply_by_simple_choice(Graph *g, Node n) {
  for (unsigned i = 0; i < 2; i++) {
    Term bit = 0;
    if (!decided_by_one_bit(g, n.arg[i], &bit) || !bit)
      continue;
    Term set = given_bit(g, n.arg[i], bit, true), clear = given_bit(g, n.arg[i], bit, false);
    if (is_simple_factor(g, set) && is_simple_factor(g, clear))
      return t_ite(g, bit, t_mul(g, n.arg[!i], set), t_mul(g, n.arg[!i], clear));
  }
  return 0;
}

static Term divide_by_power_of_two(Graph *g, Node n) {
  int64_t shift = power_of_two(g, n.arg[1]);
  if (shift < 0)
    return 0;
  return n.op == T_UDIV ? t_binary(g, T_LSHR, n.arg[0], t_const(g, n.width, (uint64_t)shift))
                        : t_and(g, n.arg[0], t_mask(g, n.width, 0, (uint32_t)shift));
}

// A single one that is shifted out leaves a divisor of zero.
static Term divide_by_shifted_one(Graph *g, Node n) {
  Node divisor = term_node(g, n.arg[1]);
  if (divisor.op != T_SHL || power_of_two(g, divisor.arg[0]) < 0)
    return 0;
  if (n.op == T_UREM)
    return t_and(g, n.arg[0], t_add_const(g, n.arg[1], -1));
  Term quotient =
      t_binary(g, T_LSHR, t_binary(g, T_UDIV, n.arg[0], divisor.arg[0]), divisor.arg[1]);
  return t_ite(g, t_is_zero(g, n.arg[1]), t_ones(g, n.width), quotient);
}

// a - a / b * b, which is the remainder for a zero divisor too.
static Term expanded_remainder(Graph *g, Node n) {
  Node product = term_node(g, n.arg[1]);
  for (unsigned i = 0; i < 2 && product.op == T_MUL; i++) {
    Node quotient = term_node(g, product.arg[i]);
    if (op_in(quotient.op, OP(UDIV) | OP(SDIV)) && quotient.arg[0] == n.arg[0] &&
        quotient.arg[1] == product.arg[!i])
      return t_binary(g, quotient.op == T_UDIV ? T_UREM : T_SREM, n.arg[0], quotient.arg[1]);
  }
  return 0;
}

static Term narrow_unsigned_division(Graph *g, Node n) {
  uint32_t width = MAX(unsigned_width(g, n.arg[0]), unsigned_width(g, n.arg[1]));
  if (width == n.width)
    return 0;
  Term high = n.op == T_UDIV ? t_is_zero(g, n.arg[1]) : t_bool(g, false);
  return t_concat(g, t_sext(g, high, n.width - width), on_low_bits(g, n, width));
}

static uint32_t signed_operand_width(Graph *g, Node n) {
  uint32_t a = signed_width(g, n.arg[0]), b = signed_width(g, n.arg[1]);
  return MAX(a, b);
}

static Term narrow_signed_remainder(Graph *g, Node n) {
  uint32_t width = signed_operand_width(g, n);
  return width < n.width ? t_sext(g, on_low_bits(g, n, width), n.width) : 0;
}

static Term remainder_ignores_sign_of_divisor(Graph *g, Node n) {
  bool negative = term_is_const(g, n.arg[1]) && term_is_ones(g, t_sign(g, n.arg[1]));
  Term opposite = negative ? t_neg(g, n.arg[1]) : n.arg[1];
  return opposite != n.arg[1] ? t_binary(g, T_SREM, n.arg[0], opposite) : 0;
}

// Only the low bits agree, since the narrow quotient can overflow.
static Term narrow_signed_quotient(Graph *g, Node n) {
  Node inner = term_node(g, n.arg[0]);
  uint32_t top = n.aux + n.width;
  if (inner.op != T_SDIV || top == inner.width || signed_operand_width(g, inner) > top)
    return 0;
  return t_extract(g, on_low_bits(g, inner, top), n.aux, n.width);
}

static Term shift_by_constant(Graph *g, Node n) {
  uint64_t amount;
  if (!term_is_const(g, n.arg[1]))
    return 0;
  if (!term_as_u64(g, n.arg[1], &amount) || amount >= n.width)
    return n.op == T_ASHR ? t_sext(g, t_sign(g, n.arg[0]), n.width) : t_zero(g, n.width);
  uint32_t shift = (uint32_t)amount;
  if (n.op == T_SHL)
    return t_concat(g, t_zext(g, n.arg[0], n.width - shift), t_zero(g, shift));
  Term kept = above(g, n.arg[0], shift);
  return n.op == T_ASHR ? t_sext(g, kept, n.width) : t_zext(g, kept, n.width);
}

static Term narrow_right_shift(Graph *g, Node n) {
  uint32_t width = n.op == T_LSHR ? unsigned_width(g, n.arg[0]) : signed_width(g, n.arg[0]);
  if (width == n.width)
    return 0;
  Term value = t_zext(g, n.arg[0], width), fits = t_is_zero(g, above(g, n.arg[1], width));
  Term amount = t_ite(g, fits, t_zext(g, n.arg[1], width), t_ones(g, width));
  Term shifted = t_binary(g, n.op, value, amount);
  return n.op == T_LSHR ? t_zext(g, shifted, n.width) : t_sext(g, shifted, n.width);
}

static Term sign_of_arithmetic_shift(Graph *g, Node n) {
  Node inner = term_node(g, n.arg[0]);
  return inner.op == T_ASHR && n.aux == inner.width - 1 ? t_sign(g, inner.arg[0]) : 0;
}

static Term count_of_zero_extension(Graph *g, Node n) {
  uint32_t width = unsigned_width(g, n.arg[0]);
  if (width == n.width)
    return 0;
  Term count = t_zext(g, t_unary(g, n.op, t_zext(g, n.arg[0], width)), n.width);
  return n.op == T_CTLZ ? t_add_const(g, count, n.width - width) : count;
}

// A widened count is stopped at the old width by a set bit just past the value.
static Term count_stops_at_set_bit(Graph *g, Node n) {
  Bits ones = term_least(g, n.arg[0]);
  uint32_t width = n.op == T_CTLZ ? leading_run(ones, false) : trailing_run(ones, false);
  if (width == n.width)
    return 0;
  if (!width)
    return t_zero(g, n.width);
  Term value = t_extract(g, n.arg[0], n.op == T_CTLZ ? n.width - width : 0, width);
  return t_zext(g, t_unary(g, n.op, value), n.width);
}

#define SHIFTS (OP(SHL) | OP(LSHR) | OP(ASHR))

const Rule arithmetic_rules[] = {
    RULE(zero_operand, OP(ADD) | OP(SUB) | OP(MUL) | SHIFTS),
    RULE(one_bit_arithmetic, OP(ADD) | OP(SUB) | OP(MUL)),
    RULE(subtract_constant, OP(SUB)),
    RULE(constant_goes_last, OP(ADD) | OP(SUB)),
    RULE(addend_cancels, OP(ADD)),
    RULE(subtrahend_cancels, OP(SUB)),
    RULE(add_disjoint_pieces, OP(ADD)),
    RULE(constant_low_bits, OP(ADD) | OP(SUB)),
    RULE(multiply_by_simple_constant, OP(MUL)),
    RULE(multiply_by_simple_choice, OP(MUL)),
    RULE(narrow_product, OP(MUL)),
    RULE(divide_by_power_of_two, OP(UDIV) | OP(UREM)),
    RULE(divide_by_shifted_one, OP(UDIV) | OP(UREM)),
    RULE(expanded_remainder, OP(SUB)),
    RULE(narrow_unsigned_division, OP(UDIV) | OP(UREM)),
    RULE(narrow_signed_remainder, OP(SREM)),
    RULE(remainder_ignores_sign_of_divisor, OP(SREM)),
    RULE(narrow_signed_quotient, OP(EXTRACT)),
    RULE(shift_by_constant, SHIFTS),
    RULE(narrow_right_shift, OP(LSHR) | OP(ASHR)),
    RULE(sign_of_arithmetic_shift, OP(EXTRACT)),
    RULE(count_of_zero_extension, OP(CTPOP) | OP(CTLZ)),
    RULE(count_stops_at_set_bit, OP(CTLZ) | OP(CTTZ)),
    {0},
};
