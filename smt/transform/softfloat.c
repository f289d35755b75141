// Each operation computes its result exactly, or with a sticky bit below the rounding position,
// and leaves the rounding to round_and_pack.
#include "smt/transform/softfloat.h"

#include "smt/base/float_format.h"
#include "smt/transform/map.h"
#include "smt/transform/unpacked.h"

static uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }

static Unpacked unpack_plain(Graph *g, Term bits) {
  return unpack(g, bits, working_exponent_width(term_width(g, bits)));
}

static Unpacked unpack_normal(Graph *g, Term bits) {
  return normalize(g, unpack_plain(g, bits), UINT32_MAX);
}

static Term magnitude_of(Graph *g, Term bits) {
  return t_extract(g, bits, 0, term_width(g, bits) - 1);
}

static Term compare(Graph *g, CoreOp op, Term a, Term b) {
  Term x = magnitude_of(g, a), y = magnitude_of(g, b);
  Term zeros = t_and(g, t_is_zero(g, x), t_is_zero(g, y));
  Term ordered = t_not(g, t_or(g, float_is_nan(g, a), float_is_nan(g, b)));
  if (op == T_FEQ)
    return t_and(g, ordered, t_or(g, zeros, t_eq(g, a, b)));
  Term b_positive = t_not(g, t_sign(g, b));
  Term less = t_ite(g, t_sign(g, a), t_or(g, b_positive, t_ult(g, y, x)),
                    t_and(g, b_positive, t_ult(g, x, y)));
  return t_and(g, ordered, t_and(g, t_not(g, zeros), less));
}

// The significands have one width, and only an operand with the lowest exponent may have leading
// zeros. Three guard bits suffice: where a one reaches the sticky bit, at most one bit cancels.
// The operands are ordered by exponent alone, because comparing significands that come from
// different inputs makes a huge decision diagram.
static Unpacked sum(Graph *g, Unpacked a, Unpacked b) {
  uint32_t width = term_width(g, a.significand) + 4;
  Term swap = t_or(g, a.zero, t_and(g, t_not(g, b.zero), t_slt(g, a.exponent, b.exponent)));
  Term opposite = t_xor(g, a.sign, b.sign);
  Term exponent = t_ite(g, swap, b.exponent, a.exponent);
  Term gap = t_sub(g, exponent, t_ite(g, swap, a.exponent, b.exponent));
  Term big = fit_significand(g, t_ite(g, swap, b.significand, a.significand), width - 1);
  Term small = fit_significand(g, t_ite(g, swap, a.significand, b.significand), width - 1);
  small = t_zext(g, shift_right_sticky(g, small, gap), width);
  big = t_zext(g, big, width);
  Term total = t_ite(g, opposite, t_sub(g, big, small), t_add(g, big, small));
  Term negative = t_and(g, opposite, t_sign(g, total));
  total = t_ite(g, negative, t_neg(g, total), total);
  Unpacked out = {
      .nan = t_or(g, t_or(g, a.nan, b.nan), t_and(g, opposite, t_and(g, a.infinite, b.infinite))),
      .infinite = t_or(g, a.infinite, b.infinite),
      .zero = t_is_zero(g, total),
      .exponent = t_add_const(g, exponent, 1),
      .significand = total};
  Term finite_sign = t_ite(g, out.zero, t_and(g, a.sign, b.sign),
                           t_xor(g, negative, t_ite(g, swap, b.sign, a.sign)));
  out.sign = t_ite(g, a.infinite, a.sign, t_ite(g, b.infinite, b.sign, finite_sign));
  return normalize(g, out, UINT32_MAX);
}

static Unpacked product(Graph *g, Unpacked a, Unpacked b) {
  uint32_t width = 2 * term_width(g, a.significand);
  Term invalid = t_or(g, t_and(g, a.zero, b.infinite), t_and(g, a.infinite, b.zero));
  Unpacked out = {.nan = t_or(g, t_or(g, a.nan, b.nan), invalid),
                  .infinite = t_or(g, a.infinite, b.infinite),
                  .zero = t_or(g, a.zero, b.zero),
                  .sign = t_xor(g, a.sign, b.sign),
                  .exponent = t_add_const(g, t_add(g, a.exponent, b.exponent), 1),
                  .significand =
                      t_mul(g, t_zext(g, a.significand, width), t_zext(g, b.significand, width))};
  return normalize(g, out, 1);
}

static Unpacked fused(Graph *g, Unpacked a, Unpacked b, Unpacked c) {
  Unpacked exact = product(g, a, b);
  c.significand = fit_significand(g, c.significand, term_width(g, exact.significand));
  return sum(g, exact, c);
}

static Unpacked quotient(Graph *g, Unpacked a, Unpacked b) {
  uint32_t precision = term_width(g, a.significand), width = 2 * precision + 2;
  Term dividend = fit_significand(g, a.significand, width);
  Term divisor = t_zext(g, b.significand, width);
  Term inexact = t_not(g, t_is_zero(g, t_binary(g, T_UREM, dividend, divisor)));
  Term digits = t_zext(g, t_binary(g, T_UDIV, dividend, divisor), precision + 3);
  Term invalid = t_or(g, t_and(g, a.zero, b.zero), t_and(g, a.infinite, b.infinite));
  Unpacked out = {.nan = t_or(g, t_or(g, a.nan, b.nan), invalid),
                  .infinite = t_or(g, a.infinite, b.zero),
                  .zero = t_or(g, a.zero, b.infinite),
                  .sign = t_xor(g, a.sign, b.sign),
                  .exponent = t_sub(g, a.exponent, b.exponent),
                  .significand = t_concat(g, digits, inexact)};
  return normalize(g, out, 1);
}

// Digit by digit, two bits of the radicand at a time.
static Unpacked square_root(Graph *g, Unpacked x) {
  uint32_t digits = term_width(g, x.significand) + 1;
  Term radicand =
      t_ite(g, t_extract(g, x.exponent, 0, 1), fit_significand(g, x.significand, 2 * digits),
            t_zext(g, fit_significand(g, x.significand, 2 * digits - 1), 2 * digits));
  Term root = 0, rest = t_zero(g, 1);
  for (uint32_t i = 0; i < digits; i++) {
    Term lowered = t_concat(g, rest, t_extract(g, radicand, 2 * (digits - 1 - i), 2));
    Term trial = t_zext(g, t_concat(g, root, t_const(g, 2, 1)), i + 3);
    Term fits = t_ule(g, trial, lowered);
    rest = t_zext(g, t_ite(g, fits, t_sub(g, lowered, trial), lowered), i + 2);
    root = t_concat(g, root, fits);
  }
  x.nan = t_or(g, x.nan, t_and(g, x.sign, t_not(g, x.zero)));
  x.exponent = t_binary(g, T_ASHR, x.exponent, t_const(g, term_width(g, x.exponent), 1));
  x.significand = t_concat(g, root, t_not(g, t_is_zero(g, rest)));
  return x;
}

static Term rounds_away(Graph *g, Rounding mode, Term sign, Term odd, Term half, Term sticky) {
  switch (mode) {
  case ROUND_EVEN: return t_and(g, half, t_or(g, odd, sticky));
  case ROUND_AWAY: return half;
  case ROUND_UP: return t_and(g, t_not(g, sign), t_or(g, half, sticky));
  case ROUND_DOWN: return t_and(g, sign, t_or(g, half, sticky));
  default: return t_bool(g, false);
  }
}

static Term overlaps(Graph *g, Term a, Term b) { return t_not(g, t_is_zero(g, t_and(g, a, b))); }

// Works on the packed bits, where a carry out of the fraction does the right thing.
static Term round_to_integral(Graph *g, Term bits, Rounding mode) {
  uint32_t width = term_width(g, bits) - 1;
  FloatLayout layout = float_layout(width + 1);
  uint32_t fraction_bits = layout.precision - 1;
  Unpacked x = unpack_plain(g, bits);
  Term magnitude = magnitude_of(g, bits), one_bit = t_const(g, width, 1);
  Term below_point =
      t_binary(g, T_LSHR, t_mask(g, width, 0, fraction_bits), t_zext(g, x.exponent, width));
  Term below_half = t_binary(g, T_LSHR, below_point, one_bit);
  Term unit = t_xor(g, t_or(g, t_binary(g, T_SHL, below_point, one_bit), one_bit), below_point);
  Term away = rounds_away(g, mode, x.sign, overlaps(g, magnitude, unit),
                          overlaps(g, magnitude, t_xor(g, below_point, below_half)),
                          overlaps(g, magnitude, below_half));
  Term large = t_ite(g, away, t_add(g, t_or(g, magnitude, below_point), one_bit),
                     t_and(g, magnitude, t_not(g, below_point)));
  Term one = t_mask(g, width, fraction_bits, layout.exponent_bits - 1);
  Term half = t_mask(g, width, fraction_bits + 1, layout.exponent_bits - 2);
  Term to_one = rounds_away(g, mode, x.sign, t_bool(g, false), t_ule(g, half, magnitude),
                            t_and(g, t_not(g, x.zero), t_ne(g, magnitude, half)));
  Term rounded = t_ite(g, t_sign(g, x.exponent), t_ite(g, to_one, one, t_zero(g, width)), large);
  return t_ite(g, x.nan, float_quiet_nan(g, width + 1), t_concat(g, x.sign, rounded));
}

// Past `reach`, every finite number overflows or vanishes.
static Unpacked scale(Graph *g, Term bits, Term power) {
  Unpacked x = unpack_normal(g, bits);
  int64_t reach = INT64_C(2) << float_layout(term_width(g, bits)).exponent_bits;
  Term low = t_signed(g, 32, -reach), high = t_signed(g, 32, reach);
  power = t_ite(g, t_slt(g, power, low), low, t_ite(g, t_slt(g, high, power), high, power));
  x.exponent = t_add(g, x.exponent, t_zext(g, power, term_width(g, x.exponent)));
  return x;
}

static Unpacked convert(Graph *g, Term bits, uint32_t width) {
  uint32_t exponent_width = working_exponent_width(larger(width, term_width(g, bits)));
  return normalize(g, unpack(g, bits, exponent_width), UINT32_MAX);
}

static uint32_t exponent_width_with_integer(uint32_t float_width, uint32_t integer_width) {
  return larger(working_exponent_width(float_width), 34 - (uint32_t)__builtin_clz(integer_width));
}

static Unpacked from_integer(Graph *g, Term value, bool is_signed, uint32_t float_width) {
  uint32_t width = term_width(g, value);
  Term no = t_bool(g, false), sign = is_signed ? t_sign(g, value) : no;
  Unpacked x = {.nan = no,
                .infinite = no,
                .zero = t_is_zero(g, value),
                .sign = sign,
                .exponent = t_const(g, exponent_width_with_integer(float_width, width), width - 1),
                .significand = t_ite(g, sign, t_neg(g, value), value)};
  return normalize(g, x, UINT32_MAX);
}

static Term to_integer(Graph *g, Term bits, bool is_signed, uint32_t width) {
  uint32_t exponent_width = exponent_width_with_integer(term_width(g, bits), width);
  Unpacked x = unpack(g, bits, exponent_width);
  uint32_t precision = term_width(g, x.significand), wide = precision + width;
  // An exponent that needs more bits than these saturates, or gives zero.
  Term amount =
      t_zext(g, t_zext(g, x.exponent, width > 1 ? 32 - __builtin_clz(width - 1) : 1), wide);
  Term shifted = t_binary(g, T_SHL, t_zext(g, x.significand, wide), amount);
  Term magnitude = t_extract(g, shifted, precision - 1, width);
  Term saturates =
      t_or(g, x.infinite, t_sle(g, t_const(g, exponent_width, width - is_signed), x.exponent));
  Term highest = t_mask(g, width, 0, width - is_signed),
       vanishes = t_or(g, x.nan, t_sign(g, x.exponent));
  if (!is_signed)
    return t_ite(g, t_or(g, vanishes, x.sign), t_zero(g, width),
                 t_ite(g, saturates, highest, magnitude));
  Term value = t_ite(g, saturates, t_ite(g, x.sign, t_not(g, highest), highest),
                     t_ite(g, x.sign, t_neg(g, magnitude), magnitude));
  return t_ite(g, vanishes, t_zero(g, width), value);
}

static Unpacked before_rounding(Graph *g, Node node) {
  Term a = node.arg[0], b = node.arg[1];
  if (node.op == T_FROM_UINT || node.op == T_FROM_SINT)
    return from_integer(g, a, node.op == T_FROM_SINT, node.width);
  if (node.op == T_FCONVERT)
    return convert(g, a, node.width);
  if (node.op == T_FLDEXP)
    return scale(g, a, b);
  if (node.op == T_FADD)
    return sum(g, unpack_plain(g, a), unpack_plain(g, b));
  Unpacked x = unpack_normal(g, a);
  switch (node.op) {
  case T_FMUL: return product(g, x, unpack_normal(g, b));
  case T_FDIV: return quotient(g, x, unpack_normal(g, b));
  case T_FMA: return fused(g, x, unpack_normal(g, b), unpack_normal(g, node.arg[2]));
  default: return square_root(g, x);
  }
}

static Term nudge(Graph *g, Term bits, Term steps) {
  uint32_t width = term_width(g, bits);
  FloatLayout layout = float_layout(width);
  Term infinity = t_mask(g, width, layout.precision - 1, layout.exponent_bits);
  Term size = t_zext(g, magnitude_of(g, bits), width), moved = t_add(g, size, steps);
  moved = t_ite(g, t_ult(g, infinity, moved),
                t_ite(g, t_sign(g, steps), t_zero(g, width), infinity), moved);
  Term stays = t_or(g, t_is_zero(g, size), t_eq(g, size, infinity));
  return t_ite(g, float_is_nan(g, bits), float_quiet_nan(g, width),
               t_ite(g, stays, bits, t_concat(g, t_sign(g, bits), magnitude_of(g, moved))));
}

static Term lower(Graph *g, Term original, Node node, void *context) {
  (void)original, (void)context;
  Term a = node.arg[0], b = node.arg[1];
  switch (node.op) {
  case T_FNEG: return t_concat(g, t_not(g, t_sign(g, a)), magnitude_of(g, a));
  case T_FABS: return t_zext(g, magnitude_of(g, a), node.width);
  case T_FNAN: return t_ite(g, t_and(g, float_is_nan(g, a), float_is_nan(g, b)), b, a);
  case T_FISNAN: return float_is_nan(g, a);
  case T_FEQ:
  case T_FLT: return compare(g, node.op, a, b);
  case T_FNUDGE: return nudge(g, a, b);
  case T_FROUND: return round_to_integral(g, a, node.aux);
  case T_TO_UINT:
  case T_TO_SINT: return to_integer(g, a, node.op == T_TO_SINT, node.width);
  default: return node.op < T_FNEG ? 0 : round_and_pack(g, before_rounding(g, node), node.width);
  }
}

static bool is_unusual(uint32_t float_width, bool keeps_halves) {
  return (float_width == 16 && !keeps_halves) || float_width == 128;
}

static Term lower_if_unusual(Graph *g, Term original, Node node, void *context) {
  bool keeps_halves = *(const bool *)context;
  bool from_float = node.op >= T_FNEG && node.op != T_FROM_UINT && node.op != T_FROM_SINT;
  bool to_float = node.op >= T_FADD && node.op <= T_FROM_SINT;
  bool unusual = node.op == T_FLDEXP || node.op == T_FNUDGE ||
                 (from_float && is_unusual(term_width(g, node.arg[0]), keeps_halves)) ||
                 (to_float && is_unusual(node.width, keeps_halves));
  return unusual ? lower(g, original, node, NULL) : 0;
}

// The rewriter may recognise a sign operation in the integer terms and bring it back, so it is off.
Term lower_floats(Graph *g, Term root) { return term_map_raw(g, root, lower, NULL); }

Term lower_unusual_floats(Graph *g, Term root, bool keeps_halves) {
  return term_map_raw(g, root, lower_if_unusual, &keeps_halves);
}
