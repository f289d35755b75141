// AArch64's intrinsics that work on each float of a vector alone.
#include "model/ops/bfloat.h"
#include "model/ops/floats.h"
#include "model/ops/neon.h"

static Term rounded(Graph *g, Term x, Rounding rounding) {
  return term_make(g, T_FROUND, term_width(g, x), rounding, x, 0, 0);
}

static Term scaled(Graph *g, Term x, int64_t exponent) {
  return t_binary(g, T_FMUL, x, f_power_of_two(g, term_width(g, x), exponent));
}

Term neon_to_fixed(Graph *g, Term x, Rounding rounding, bool is_signed, uint32_t fraction,
                   uint32_t width) {
  if (fraction) // a half would overflow where the integer does not
    x = scaled(g, term_width(g, x) == 16 ? t_convert(g, T_FCONVERT, x, 32) : x, fraction);
  return t_convert(g, is_signed ? T_TO_SINT : T_TO_UINT,
                   rounding == ROUND_ZERO ? x : rounded(g, x, rounding), width);
}

// Scaling is exact in all formats but half, which is reached from one that holds every integer.
Term neon_from_fixed(Graph *g, Term x, bool is_signed, uint32_t fraction, uint32_t width) {
  CoreOp op = is_signed ? T_FROM_SINT : T_FROM_UINT;
  if (!fraction)
    return t_convert(g, op, x, width);
  uint32_t wide = width == 16 ? 2 * term_width(g, x) : width;
  Term result = scaled(g, t_convert(g, op, x, wide), -(int64_t)fraction);
  return wide == width ? result : t_convert(g, T_FCONVERT, result, width);
}

Term neon_round_to_fit(Graph *g, Term x, Rounding rounding, uint32_t bits) {
  Term limit = f_power_of_two(g, term_width(g, x), bits - 1), result = rounded(g, x, rounding);
  return t_ite(g, t_binary(g, T_FLT, t_unary(g, T_FABS, result), limit), result,
               t_unary(g, T_FNEG, limit));
}

Term neon_is_zero_times_infinity(Graph *g, Term x, Term y) {
  return t_or(g, t_and(g, f_is_zero(g, x), f_is_infinite(g, y)),
              t_and(g, f_is_infinite(g, x), f_is_zero(g, y)));
}

static Term input(Step *s, int index) { return f_number(s->g, f_input(s->m, s->x[index])); }

static Term unless_invalid(Step *s, Term instead, Term result) {
  Term invalid = neon_is_zero_times_infinity(s->g, input(s, 0), input(s, 1));
  return f_output(s->m, t_ite(s->g, invalid, instead, result));
}

static Term multiply_extended(Step *s) {
  Graph *g = s->g;
  Term x = input(s, 0), y = input(s, 1), sign = t_xor(g, t_sign(g, x), t_sign(g, y));
  return unless_invalid(s, f_with_sign(g, f_const(g, s->width, 2), sign),
                        t_binary(g, T_FMUL, x, y));
}

static Term step_from(Step *s, double start, Term x, Term y) {
  Term addend = f_const(s->g, s->width, start);
  return unless_invalid(s, addend,
                        term_make(s->g, T_FMA, s->width, 0, t_unary(s->g, T_FNEG, x), y, addend));
}

static Term reciprocal_step(Step *s) { return step_from(s, 2, input(s, 0), input(s, 1)); }

// (3 - xy) / 2, rounded once. Halving the larger factor is exact unless the product is negligible.
static Term root_step(Step *s) {
  Graph *g = s->g;
  Term x = input(s, 0), y = input(s, 1);
  Term smaller = t_binary(g, T_FLT, t_unary(g, T_FABS, x), t_unary(g, T_FABS, y));
  return step_from(s, 1.5, scaled(g, t_ite(g, smaller, y, x), -1), t_ite(g, smaller, x, y));
}

static Term reciprocal_exponent(Step *s) {
  Graph *g = s->g;
  Term x = input(s, 0), field = f_exponent(g, x);
  field = t_not(g, t_or(g, field, t_zext(g, t_is_zero(g, field), term_width(g, field))));
  Term result =
      t_concat(g, t_concat(g, t_sign(g, x), field), t_zero(g, float_fraction_bits(s->width)));
  return f_output(s->m, t_ite(g, f_is_nan(g, x), x, result));
}

// From and to fixed-point numbers of nine bits, of which the result's highest is always set.
static uint32_t estimate_of(bool root, uint32_t a) {
  if (!root)
    return ((1U << 19) / (2 * a + 1) + 1) / 2;
  uint32_t b = 512, middle = a < 256 ? 2 * a + 1 : 2 * (a | 1);
  while (middle * (b + 1) * (b + 1) < 1U << 28)
    b++;
  return (b + 1) / 2;
}

static Term estimate(Graph *g, bool root, Term index) {
  enum { ENTRIES = 512, WIDTH = 8 * ENTRIES };
  uint64_t limbs[WIDTH / 64] = {0};
  for (uint32_t a = root ? 128 : 256; a < ENTRIES; a++)
    limbs[a / 8] |= (uint64_t)(estimate_of(root, a) & 255) << a % 8 * 8;
  Term amount = t_zext(g, t_concat(g, index, t_zero(g, 3)), WIDTH);
  return t_zext(g, t_binary(g, T_LSHR, term_constant(g, (Bits){WIDTH, limbs}), amount), 8);
}

static Term estimate_float(Step *s) {
  Graph *g = s->g;
  bool root = parameter(s);
  uint32_t fraction = float_fraction_bits(s->width);
  Term x = input(s, 0), zero = t_zero(g, s->width), exponent = t_not(g, f_unpack(g, x).exponent);
  Term index = t_extract(g, f_unpack(g, x).significand, fraction - 8, 9);
  if (root) {
    index = t_ite(g, t_zext(g, exponent, 1), t_zext(g, t_extract(g, index, 1, 8), 9), index);
    exponent = t_binary(g, T_ASHR, exponent, t_const(g, 32, 1));
  }
  Term digits = t_concat(g, estimate(g, root, index), t_zero(g, fraction - 8));
  Term result = t_binary(g, T_FLDEXP, t_or(g, f_const(g, s->width, 1), t_zext(g, digits, s->width)),
                         exponent);
  result = t_ite(g, f_is_zero(g, x), f_power_of_two(g, s->width, INT32_MAX),
                 t_ite(g, f_is_infinite(g, x), zero, result));
  Term invalid = t_or(g, f_is_nan(g, x), root ? t_binary(g, T_FLT, x, zero) : t_bool(g, false));
  return f_output(s->m, t_ite(g, invalid, f_quiet(g, zero), f_with_sign(g, result, t_sign(g, x))));
}

static Term estimate_unsigned(Step *s) {
  Graph *g = s->g;
  Term digits = estimate(g, parameter(s), t_extract(g, s->x[0], 23, 9));
  return t_ite(g, t_below(g, s->x[0], 1U << (31 - parameter(s))), t_ones(g, 32),
               t_concat(g, t_concat(g, t_bool(g, true), digits), t_zero(g, 23)));
}

static Term absolute_difference(Step *s) {
  Graph *g = s->g;
  Term difference = t_binary(g, T_FADD, input(s, 0), t_unary(g, T_FNEG, input(s, 1)));
  return t_unary(g, T_FABS, f_output(s->m, difference));
}

static Term compare_magnitudes(Step *s) {
  Graph *g = s->g;
  Term x = t_unary(g, T_FABS, input(s, 0)), y = t_unary(g, T_FABS, input(s, 1));
  Term holds = t_binary(g, T_FLT, y, x);
  holds = parameter(s) ? t_or(g, t_binary(g, T_FEQ, x, y), holds) : holds;
  // A half's mask fills half of a word.
  return t_zext(g, t_sext(g, holds, term_width(g, x)), s->width);
}

static uint32_t fraction_operand(Step *s, uint32_t integer_width) {
  uint64_t fraction = s->instruction->uses.count > 1 ? immediate(s, 1) : 0;
  if (fraction <= integer_width)
    return (uint32_t)fraction;
  machine_fail(s->m, "%s with this amount", s->operation->opcode);
  return 0;
}

// With a fraction, a half is converted to or from 16 bits whatever the type of the integer, as
// arm_fp16.h uses these intrinsics. What they mean beyond that is not documented.
static bool refuses_wide_integer(Step *s, uint32_t float_width, uint32_t integer_width) {
  if (s->instruction->uses.count > 1 && float_width != integer_width)
    machine_fail(s->m, "%s of these types", s->operation->opcode);
  return s->m->failure;
}

static Term to_fixed(Step *s) {
  if (refuses_wide_integer(s, term_width(s->g, s->x[0]), s->width))
    return s->x[0];
  return neon_to_fixed(s->g, input(s, 0), (Rounding)(parameter(s) / 2), is_signed(s),
                       fraction_operand(s, s->width), s->width);
}

static Term from_fixed(Step *s) {
  if (refuses_wide_integer(s, s->width, term_width(s->g, s->x[0])))
    return s->x[0];
  return neon_from_fixed(s->g, s->x[0], is_signed(s), fraction_operand(s, s->width), s->width);
}

static Term to_odd(Step *s) { return f_output(s->m, f_round_to_odd(s->g, input(s, 0), s->width)); }

static Term change_format(Step *s) {
  return f_output(s->m, t_convert(s->g, T_FCONVERT, input(s, 0), s->width));
}

enum { TOWARD_ZERO = 1 };

static Term round_to_fit(Step *s) {
  return neon_round_to_fit(s->g, input(s, 0), parameter(s) & TOWARD_ZERO ? ROUND_ZERO : ROUND_EVEN,
                           (uint32_t)(parameter(s) & ~TOWARD_ZERO));
}

static void extreme(Step *s) {
  s->out[0] = operation_call(s->m, parameter(s) ? "G_FMAXNUM_IEEE" : "G_FMINNUM_IEEE", 0,
                             s->out[0].type, s->in, 2);
}

#define TO_INTEGERS(letter, rounding)                                                              \
  {ELEMENTWISE(NEON("fcvt" letter "s"), "j=f", to_fixed, 2 * (rounding) | SIGNED)}, {              \
    ELEMENTWISE(NEON("fcvt" letter "u"), "j=f", to_fixed, 2 * (rounding))                          \
  }
#define TO_FIT(name, value)                                                                        \
  {ELEMENTWISE(NEON(name), "f=f", round_to_fit, value)}, {                                         \
    ELEMENTWISE("llvm.aarch64." name, "f=f", round_to_fit, value)                                  \
  }

static const Operation operations[] = {
    {ELEMENTWISE(NEON("fmulx"), "f=ff", multiply_extended, 0)},
    {ELEMENTWISE(NEON("frecps"), "f=ff", reciprocal_step, 0)},
    {ELEMENTWISE(NEON("frsqrts"), "f=ff", root_step, 0)},
    {ELEMENTWISE(NEON("frecpx"), "f=f", reciprocal_exponent, 0)},
    {ELEMENTWISE(NEON("frecpe"), "f=f", estimate_float, false)},
    {ELEMENTWISE(NEON("frsqrte"), "f=f", estimate_float, true)},
    {ELEMENTWISE(NEON("urecpe"), "z=z", estimate_unsigned, false)},
    {ELEMENTWISE(NEON("ursqrte"), "z=z", estimate_unsigned, true)},
    {ELEMENTWISE(NEON("fabd"), "f=ff", absolute_difference, 0)},
    {ELEMENTWISE("llvm.aarch64.sisd.fabd", "f=ff", absolute_difference, 0)},
    {ELEMENTWISE(NEON("facgt"), "j=ff", compare_magnitudes, false)},
    {ELEMENTWISE(NEON("facge"), "j=ff", compare_magnitudes, true)},
    {WHOLE(NEON("fminnm"), "f=ff", extreme, false)},
    {WHOLE(NEON("fmaxnm"), "f=ff", extreme, true)},
    TO_INTEGERS("n", ROUND_EVEN),
    TO_INTEGERS("a", ROUND_AWAY),
    TO_INTEGERS("p", ROUND_UP),
    TO_INTEGERS("m", ROUND_DOWN),
    TO_INTEGERS("z", ROUND_ZERO),
    {ELEMENTWISE(NEON("vcvtfp2fxs"), "j=f*", to_fixed, 2 * ROUND_ZERO | SIGNED)},
    {ELEMENTWISE(NEON("vcvtfp2fxu"), "j=f*", to_fixed, 2 * ROUND_ZERO)},
    {ELEMENTWISE(NEON("vcvtfxs2fp"), "g=i*", from_fixed, SIGNED)},
    {ELEMENTWISE(NEON("vcvtfxu2fp"), "g=i*", from_fixed, UNSIGNED)},
    {ELEMENTWISE(NEON("fcvtxn"), "N=f", to_odd, 0)},
    {ELEMENTWISE("llvm.aarch64.sisd.fcvtxn", "N=f", to_odd, 0)},
    {ELEMENTWISE(NEON("vcvtfp2hf"), "N=f", change_format, 0)},
    {ELEMENTWISE(NEON("vcvthf2fp"), "W=f", change_format, 0)},
    TO_FIT("frint32x", 32),
    TO_FIT("frint32z", 32 | TOWARD_ZERO),
    TO_FIT("frint64x", 64),
    TO_FIT("frint64z", 64 | TOWARD_ZERO),
};

const Family neon_float_family = {"aarch64", "aarch64", operations, COUNT_OF(operations)};
