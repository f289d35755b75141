// Integer arithmetic that reports overflow, saturates, or keeps the high part.
#include "model/ops/integer.h"

// The parameter is one of these, with SIGNED.
enum { ADDS = 2 * T_ADD, SUBTRACTS = 2 * T_SUB, MULTIPLIES = 2 * T_MUL };

static CoreOp core_op(const Step *s) { return (CoreOp)(parameter(s) / 2); }

static Term with_overflow(Step *s) {
  Graph *g = s->g;
  Term carry = s->instruction->uses.count > 2 ? s->x[2] : 0;
  s->second = overflows(g, core_op(s), is_signed(s), s->x[0], s->x[1], carry);
  Term result = t_binary(g, core_op(s), s->x[0], s->x[1]);
  return carry ? t_binary(g, core_op(s), result, t_zext(g, carry, s->width)) : result;
}

static Term wide_product(Step *s, uint32_t width) {
  return t_mul(s->g, extend(s->g, is_signed(s), s->x[0], width),
               extend(s->g, is_signed(s), s->x[1], width));
}

static Term multiply_high(Step *s) {
  return t_extract(s->g, wide_product(s, 2 * s->width), s->width, s->width);
}

// A signed result overflows toward the sign of the first operand.
static Term limit_reached(Step *s, bool unsigned_goes_up) {
  Graph *g = s->g;
  if (!is_signed(s))
    return integer_limit(g, s->width, false, unsigned_goes_up);
  return t_ite(g, t_sign(g, s->x[0]), integer_limit(g, s->width, true, false),
               integer_limit(g, s->width, true, true));
}

static Term saturating(Step *s) {
  Term result = with_overflow(s);
  return t_ite(s->g, s->second, limit_reached(s, core_op(s) == T_ADD), result);
}

static Term saturating_shift(Step *s) {
  Graph *g = s->g;
  violate_if(s, t_not(g, t_below(g, s->x[1], s->width)));
  Term amount = t_zext(g, s->x[1], s->width), result = t_binary(g, T_SHL, s->x[0], amount);
  Term back = t_binary(g, is_signed(s) ? T_ASHR : T_LSHR, result, amount);
  return t_ite(g, t_eq(g, back, s->x[0]), result, limit_reached(s, true));
}

enum { SATURATES = 2 };

// The direction of rounding is unspecified. Overflow without saturation is undefined behaviour in
// IR; poison is the weaker claim about `before`.
static Term fixed_point_multiply(Step *s) {
  Graph *g = s->g;
  uint64_t scale = immediate(s, 2);
  uint32_t wide = 2 * s->width + 1;
  if (scale > s->width) {
    machine_malformed(s->m, "the scale is out of range");
    return s->x[0];
  }
  Term product = wide_product(s, wide);
  Term exact = t_binary(g, T_ASHR, product, t_const(g, wide, scale));
  if (scale) {
    Term inexact = t_not(g, t_is_zero(g, t_extract(g, product, 0, (uint32_t)scale)));
    exact = t_add(g, exact, t_zext(g, t_and(g, inexact, machine_choice(s->m, 1)), wide));
  }
  Term result = saturate(g, exact, s->width, is_signed(s));
  if (!(parameter(s) & SATURATES))
    violate_if(s, t_ne(g, extend(g, is_signed(s), result, wide), exact));
  return result;
}

// A zero divisor is undefined behaviour. The direction of rounding is unspecified here too.
static Term fixed_point_divide(Step *s) {
  Graph *g = s->g;
  uint64_t scale = immediate(s, 2);
  if (scale > s->width) {
    machine_malformed(s->m, "the scale is out of range");
    return s->x[0];
  }
  uint32_t wide = s->width + (uint32_t)scale + 2;
  machine_undefined(s->m, t_or(g, t_is_zero(g, s->x[1]), s->in[1].at[s->lane].poison),
                    "division by zero");
  Term top = t_binary(g, T_SHL, extend(g, is_signed(s), s->x[0], wide), t_const(g, wide, scale));
  Term bottom = extend(g, is_signed(s), s->x[1], wide);
  Term cut = t_binary(g, is_signed(s) ? T_SDIV : T_UDIV, top, bottom);
  Term rest = t_binary(g, is_signed(s) ? T_SREM : T_UREM, top, bottom);
  Term negative = t_xor(g, t_sign(g, top), t_sign(g, bottom)),
       inexact = t_not(g, t_is_zero(g, rest));
  Term floor = t_sub(g, cut, t_zext(g, t_and(g, inexact, negative), wide));
  Term exact = t_add(g, floor, t_zext(g, t_and(g, inexact, machine_choice(s->m, 1)), wide));
  Term result = saturate(g, exact, s->width, is_signed(s));
  if (!(parameter(s) & SATURATES))
    violate_if(s, t_ne(g, extend(g, is_signed(s), result, wide), exact));
  return result;
}

static const Operation operations[] = {
    {ELEMENTWISE("G_UADDO", "ib=ii", with_overflow, ADDS)},
    {ELEMENTWISE("G_SADDO", "ib=ii", with_overflow, ADDS | SIGNED)},
    {ELEMENTWISE("G_USUBO", "ib=ii", with_overflow, SUBTRACTS)},
    {ELEMENTWISE("G_SSUBO", "ib=ii", with_overflow, SUBTRACTS | SIGNED)},
    {ELEMENTWISE("G_UMULO", "ib=ii", with_overflow, MULTIPLIES)},
    {ELEMENTWISE("G_SMULO", "ib=ii", with_overflow, MULTIPLIES | SIGNED)},
    {ELEMENTWISE("G_UADDE", "ib=iib", with_overflow, ADDS)},
    {ELEMENTWISE("G_SADDE", "ib=iib", with_overflow, ADDS | SIGNED)},
    {ELEMENTWISE("G_USUBE", "ib=iib", with_overflow, SUBTRACTS)},
    {ELEMENTWISE("G_SSUBE", "ib=iib", with_overflow, SUBTRACTS | SIGNED)},
    {ELEMENTWISE("G_UMULH", "i=ii", multiply_high, UNSIGNED)},
    {ELEMENTWISE("G_SMULH", "i=ii", multiply_high, SIGNED)},
    {ELEMENTWISE("G_UADDSAT", "i=ii", saturating, ADDS)},
    {ELEMENTWISE("G_SADDSAT", "i=ii", saturating, ADDS | SIGNED)},
    {ELEMENTWISE("G_USUBSAT", "i=ii", saturating, SUBTRACTS)},
    {ELEMENTWISE("G_SSUBSAT", "i=ii", saturating, SUBTRACTS | SIGNED)},
    {ELEMENTWISE("G_USHLSAT", "i=ij", saturating_shift, UNSIGNED)},
    {ELEMENTWISE("G_SSHLSAT", "i=ij", saturating_shift, SIGNED)},
    {ELEMENTWISE("G_UMULFIX", "i=ii#", fixed_point_multiply, UNSIGNED)},
    {ELEMENTWISE("G_SMULFIX", "i=ii#", fixed_point_multiply, SIGNED)},
    {ELEMENTWISE("G_UMULFIXSAT", "i=ii#", fixed_point_multiply, SATURATES)},
    {ELEMENTWISE("G_SMULFIXSAT", "i=ii#", fixed_point_multiply, SATURATES | SIGNED)},
    {ELEMENTWISE("G_UDIVFIX", "i=ii#", fixed_point_divide, UNSIGNED)},
    {ELEMENTWISE("G_SDIVFIX", "i=ii#", fixed_point_divide, SIGNED)},
    {ELEMENTWISE("G_UDIVFIXSAT", "i=ii#", fixed_point_divide, SATURATES)},
    {ELEMENTWISE("G_SDIVFIXSAT", "i=ii#", fixed_point_divide, SATURATES | SIGNED)},
};

const Family overflow_family = {"overflow", NULL, operations, COUNT_OF(operations)};
