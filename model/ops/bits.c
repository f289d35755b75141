// Bit counts, bit fields, reversals, rotates and funnel shifts.
#include "model/ops/ops.h"

static Term count(Step *s) {
  return t_zext(s->g, t_unary(s->g, (CoreOp)parameter(s), s->x[0]), s->width);
}

// Zero gives poison in IR, and arbitrary bits in MIR.
static Term count_nonzero(Step *s) {
  Term zero = t_is_zero(s->g, s->x[0]);
  if (s->m->function->is_ir) {
    violate_if(s, zero);
    return count(s);
  }
  Term choice = machine_choice(s->m, s->width);
  // LLVM's known bits take even this count to be short, which the documentation leaves open.
  uint64_t limit = UINT64_C(2) << (31 - __builtin_clz(term_width(s->g, s->x[0])));
  if (s->m->side == ROLE_AFTER)
    machine_doubt(s->m, t_and(s->g, zero, t_not(s->g, t_below(s->g, choice, limit))),
                  "the high bits of a count of zero");
  return t_ite(s->g, zero, choice, count(s));
}

static Term count_redundant_signs(Step *s) {
  Graph *g = s->g;
  Term magnitude = t_xor(g, s->x[0], t_sext(g, t_sign(g, s->x[0]), term_width(g, s->x[0])));
  return t_zext(g, t_add_const(g, t_unary(g, T_CTLZ, magnitude), -1), s->width);
}

static Term reverse(Step *s) {
  uint32_t unit = (uint32_t)parameter(s);
  // One byte is accepted, because the legalizer widens it. Half a byte has no order.
  if (s->width % unit) {
    machine_fail(s->m, "G_BSWAP of %u bits", s->width);
    return s->x[0];
  }
  Term result = 0;
  for (uint32_t low = s->width; low; low -= unit)
    result = t_concat(s->g, t_extract(s->g, s->x[0], low - unit, unit), result);
  return result;
}

static Term amount_modulo_width(Step *s, Term amount) {
  Graph *g = s->g;
  if (s->width == 1)
    return t_bool(g, false);
  uint32_t bits = 32 - (uint32_t)__builtin_clz(s->width - 1);
  if (term_width(g, amount) < bits || s->width == 1U << bits)
    return t_zext(g, amount, bits);
  return t_zext(g, t_binary(g, T_UREM, amount, t_const(g, term_width(g, amount), s->width)), bits);
}

// A rotate is a funnel shift of a value with itself.
static Term funnel(Step *s) {
  Graph *g = s->g;
  uint32_t last = s->instruction->uses.count - 1;
  Term pair = t_concat(g, s->x[0], s->x[last - 1]);
  Term amount = t_zext(g, amount_modulo_width(s, s->x[last]), 2 * s->width);
  return t_extract(g, t_binary(g, (CoreOp)parameter(s), pair, amount),
                   parameter(s) == T_SHL ? s->width : 0, s->width);
}

static Term extract_field(Step *s) {
  Graph *g = s->g;
  uint32_t wide = term_width(g, s->x[1]) + 1;
  Term end = t_add(g, t_zext(g, s->x[1], wide), t_zext(g, s->x[2], wide));
  violate_if(s, t_or(g, t_is_zero(g, s->x[2]), t_not(g, t_below(g, end, s->width + 1))));
  Term width = t_const(g, s->width, s->width);
  Term top = t_binary(g, T_SHL, s->x[0], t_sub(g, width, t_zext(g, end, s->width)));
  return t_binary(g, is_signed(s) ? T_ASHR : T_LSHR, top,
                  t_sub(g, width, t_zext(g, s->x[2], s->width)));
}

static const Operation operations[] = {
    {ELEMENTWISE("G_CTPOP", "j=i", count, T_CTPOP)},
    {ELEMENTWISE("G_CTLZ", "j=i", count, T_CTLZ)},
    {ELEMENTWISE("G_CTTZ", "j=i", count, T_CTTZ), .packing = PACKING_SCANS_UP},
    {ELEMENTWISE("G_CTLZ_ZERO_UNDEF", "j=i", count_nonzero, T_CTLZ)},
    {ELEMENTWISE("G_CTTZ_ZERO_UNDEF", "j=i", count_nonzero, T_CTTZ), .packing = PACKING_SCANS_UP},
    {ELEMENTWISE("G_CTLS", "j=i", count_redundant_signs, 0)},
    {ELEMENTWISE("G_BSWAP", "i=i", reverse, 8), .packing = PACKING_MOVES},
    {ELEMENTWISE("G_BITREVERSE", "i=i", reverse, 1), .packing = PACKING_MOVES},
    {ELEMENTWISE("G_FSHL", "i=iij", funnel, T_SHL), .packing = PACKING_MOVES_TWO},
    {ELEMENTWISE("G_FSHR", "i=iij", funnel, T_LSHR), .packing = PACKING_MOVES_TWO},
    {ELEMENTWISE("G_ROTL", "i=ij", funnel, T_SHL), .packing = PACKING_MOVES},
    {ELEMENTWISE("G_ROTR", "i=ij", funnel, T_LSHR), .packing = PACKING_MOVES},
    {ELEMENTWISE("G_UBFX", "i=ijj", extract_field, UNSIGNED), .packing = PACKING_MOVES},
    {ELEMENTWISE("G_SBFX", "i=ijj", extract_field, SIGNED), .packing = PACKING_MOVES},
};

const Family bits_family = {"bits", NULL, operations, COUNT_OF(operations)};
