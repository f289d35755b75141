// The condition flags, and the integer operations that both instruction sets have.
#include "model/ops/integer.h"
#include "model/isa/arm/arm.h"

uint32_t arm_add_flag_units(Processor *p, const char *prefix) {
  for (const char *flag = "vczn"; *flag; flag++)
    processor_add_units(p, arena_printf(p->g->arena, "%s%c", prefix, *flag), 0, 1);
  return p->units.count - 4;
}

static ArmFlags with_conditions(Graph *g, ArmFlags f) {
  f.higher = t_and(g, f.c, t_not(g, f.z));
  f.at_least = t_eq(g, f.n, f.v);
  f.greater = t_and(g, f.at_least, t_not(g, f.z));
  return f;
}

ArmFlags arm_flags_in(Act *a, uint32_t unit) {
  ArmFlags f = {get_unit(a, unit + 3), get_unit(a, unit + 2), get_unit(a, unit + 1),
                .v = get_unit(a, unit)};
  const ArmFacts *facts = a->p->facts;
  for (uint32_t i = facts->known.count; i--;) {
    const ArmFlags *known = &facts->known.items[i];
    if (known->n == f.n && known->z == f.z && known->c == f.c && known->v == f.v)
      return *known;
  }
  return with_conditions(a->g, f);
}

void arm_set_flags_in(Act *a, uint32_t unit, ArmFlags flags) {
  ArmFacts *facts = a->p->facts;
  put_unit(a, unit + 3, flags.n);
  put_unit(a, unit + 2, flags.z);
  put_unit(a, unit + 1, flags.c);
  put_unit(a, unit, flags.v);
  PUSH(a->m->arena, facts->known, flags);
}

ArmFlags arm_flags_of_bits(Graph *g, Term nzcv) {
  return with_conditions(g, (ArmFlags){lane_of(g, nzcv, 3, 1), lane_of(g, nzcv, 2, 1),
                                       lane_of(g, nzcv, 1, 1), .v = lane_of(g, nzcv, 0, 1)});
}

ArmFlags arm_flags_of_sum(Graph *g, CoreOp op, Term x, Term y) {
  ArmFlags f = {.n = t_sign(g, t_binary(g, op, x, y)), .op = op, .x = x, .y = y};
  f.v = overflows(g, op, true, x, y, 0);
  // Adding a constant is comparing with its negation, unless it is its own.
  if (op == T_ADD && (!term_is_const(g, y) || t_neg(g, y) == y)) {
    f.z = t_is_zero(g, t_add(g, x, y));
    f.c = overflows(g, op, false, x, y, 0);
    return with_conditions(g, f);
  }
  y = op == T_ADD ? t_neg(g, y) : y;
  f.z = t_eq(g, x, y);
  f.c = t_ule(g, y, x);
  f.higher = t_ult(g, y, x);
  f.at_least = t_sle(g, y, x);
  f.greater = t_slt(g, y, x);
  return f;
}

ArmFlags arm_flags_of_floats(Graph *g, Term x, Term y) {
  ArmFlags f = {.n = t_binary(g, T_FLT, x, y), .z = t_binary(g, T_FEQ, x, y)};
  f.c = t_not(g, f.n);
  f.v = t_or(g, t_unary(g, T_FISNAN, x), t_unary(g, T_FISNAN, y));
  f.higher = t_not(g, t_or(g, f.z, f.n));
  f.greater = t_binary(g, T_FLT, y, x);
  f.at_least = t_or(g, f.z, f.greater);
  return f;
}

Term arm_holds(Graph *g, ArmFlags f, int64_t code) {
  Term even[] = {f.z, f.c, f.n, f.v, f.higher, f.at_least, f.greater};
  code &= 15;
  if (code >= 14)
    return t_bool(g, true);
  return code & 1 ? t_not(g, even[code / 2]) : even[code / 2];
}

void arm_select(Act *a) {
  Graph *g = a->g;
  Term other = get(a, 2);
  if (matched(a, 0, "INC"))
    other = t_add_const(g, other, 1);
  else if (matched(a, 0, "INV"))
    other = t_not(g, other);
  else if (matched(a, 0, "NEG"))
    other = t_neg(g, other);
  put(a, 0, t_ite(g, arm_condition(a, 3), get(a, 1), other));
}

// A chain of carries is one wide operation, as in IR. Any other carry is that of a one-bit one.
Term arm_with_carry(Act *a, CoreOp op, Term x, Term y, bool sets_flags) {
  enum { LONGEST_CHAIN = 1024 };
  Graph *g = a->g;
  ArmFlags low = arm_flags(a);
  uint32_t width = term_width(g, x);
  if (!low.x || low.op != op || term_width(g, low.x) > LONGEST_CHAIN) {
    low.x = low.c;
    low.y = t_bool(g, true);
  }
  x = t_concat(g, x, low.x);
  y = t_concat(g, y, low.y);
  Term result = t_extract(g, t_binary(g, op, x, y), term_width(g, low.x), width);
  if (!sets_flags)
    return result;
  ArmFlags wide = arm_flags_of_sum(g, op, x, y);
  wide.z = t_is_zero(g, result);
  wide.higher = t_and(g, wide.c, t_not(g, wide.z));
  wide.greater = t_and(g, wide.at_least, t_not(g, wide.z));
  arm_set_flags(a, wide);
  return result;
}

Term arm_quotient(Graph *g, bool is_signed, Term x, Term y) {
  return t_ite(g, t_is_zero(g, y), t_zero(g, term_width(g, x)),
               t_binary(g, is_signed ? T_SDIV : T_UDIV, x, y));
}

// What a quotient is for a divisor of zero does not matter once it is multiplied by that divisor.
Term arm_product(Graph *g, Term x, Term y) {
  Node n = term_node(g, x);
  return t_mul(g, n.op == T_ITE && n.arg[0] == t_is_zero(g, y) ? n.arg[2] : x, y);
}

Term arm_repeat(Graph *g, Term element, uint32_t count) {
  Term vector = 0;
  while (count--)
    vector = t_concat(g, element, vector);
  return vector;
}
