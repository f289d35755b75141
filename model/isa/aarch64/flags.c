// The condition flags, and the integer instructions that read them. Conditions are built as the
// comparisons that IR would use, so that they match without a solver.
#include "model/isa/aarch64/aarch64.h"
#include "model/ops/integer.h"

static A64Flags with_conditions(Graph *g, A64Flags f) {
  f.higher = t_and(g, f.c, t_not(g, f.z));
  f.at_least = t_eq(g, f.n, f.v);
  f.greater = t_and(g, f.at_least, t_not(g, f.z));
  return f;
}

A64Flags a64_flags(Act *a) {
  A64Flags f = {get_unit(a, A64_N), get_unit(a, A64_Z), get_unit(a, A64_C),
                .v = get_unit(a, A64_V)};
  const A64Facts *facts = a64_facts(a->p);
  for (uint32_t i = facts->flags.count; i--;) {
    const A64Flags *known = &facts->flags.items[i];
    if (known->n == f.n && known->z == f.z && known->c == f.c && known->v == f.v)
      return *known;
  }
  return with_conditions(a->g, f);
}

void a64_set_flags(Act *a, A64Flags flags) {
  put_unit(a, A64_N, flags.n);
  put_unit(a, A64_Z, flags.z);
  put_unit(a, A64_C, flags.c);
  put_unit(a, A64_V, flags.v);
  PUSH(a->m->arena, a64_facts(a->p)->flags, flags);
}

A64Flags a64_flags_of_bits(Graph *g, Term nzcv) {
  return with_conditions(g, (A64Flags){lane_of(g, nzcv, 3, 1), lane_of(g, nzcv, 2, 1),
                                       lane_of(g, nzcv, 1, 1), .v = lane_of(g, nzcv, 0, 1)});
}

A64Flags a64_flags_of_sum(Graph *g, CoreOp op, Term x, Term y) {
  A64Flags f = {.n = t_sign(g, t_binary(g, op, x, y)), .op = op, .x = x, .y = y};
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

A64Flags a64_flags_of_logic(Graph *g, Term result) {
  Term no = t_bool(g, false), negative = t_sign(g, result);
  return (A64Flags){negative,
                    t_is_zero(g, result),
                    no,
                    no,
                    no,
                    t_not(g, negative),
                    .greater = t_slt(g, t_zero(g, term_width(g, result)), result)};
}

A64Flags a64_flags_of_floats(Graph *g, Term x, Term y) {
  A64Flags f = {.n = t_binary(g, T_FLT, x, y), .z = t_binary(g, T_FEQ, x, y)};
  f.c = t_not(g, f.n);
  f.v = t_or(g, t_unary(g, T_FISNAN, x), t_unary(g, T_FISNAN, y));
  f.higher = t_not(g, t_or(g, f.z, f.n));
  f.greater = t_binary(g, T_FLT, y, x);
  f.at_least = t_or(g, f.z, f.greater);
  return f;
}

Term a64_condition(Act *a, uint32_t index) {
  A64Flags f = a64_flags(a);
  uint64_t code = (uint64_t)number_at(a, index) & 15;
  Term even[] = {f.z, f.c, f.n, f.v, f.higher, f.at_least, f.greater};
  if (code >= 14)
    return t_bool(a->g, true);
  return code & 1 ? t_not(a->g, even[code / 2]) : even[code / 2];
}

void a64_set_flags_if(Act *a, A64Flags flags) {
  Graph *g = a->g;
  Term holds = a64_condition(a, 3);
  A64Flags other = a64_flags_of_bits(g, t_const(g, 4, (uint64_t)number_at(a, 2)));
  a64_set_flags(a, (A64Flags){.n = t_ite(g, holds, flags.n, other.n),
                              .z = t_ite(g, holds, flags.z, other.z),
                              .c = t_ite(g, holds, flags.c, other.c),
                              .v = t_ite(g, holds, flags.v, other.v),
                              .higher = t_ite(g, holds, flags.higher, other.higher),
                              .at_least = t_ite(g, holds, flags.at_least, other.at_least),
                              .greater = t_ite(g, holds, flags.greater, other.greater)});
}

static void compare_if(Act *a) {
  Term x = get(a, 0);
  Term y = is_register(a, 1) ? get(a, 1) : t_signed(a->g, width_at(a, 0), number_at(a, 1));
  a64_set_flags_if(a, a64_flags_of_sum(a->g, (CoreOp)a->row->parameter, x, y));
}

static void select_if(Act *a) {
  Graph *g = a->g;
  Term other = get(a, 2);
  if (matched(a, 0, "INC"))
    other = t_add_const(g, other, 1);
  else if (matched(a, 0, "INV"))
    other = t_not(g, other);
  else if (matched(a, 0, "NEG"))
    other = t_neg(g, other);
  put(a, 0, t_ite(g, a64_condition(a, 3), get(a, 1), other));
}

enum { LONGEST_CHAIN = 1024 };

// A chain of carries is one wide operation, as in IR. Any other carry is that of a one-bit one.
static void with_carry(Act *a) {
  Graph *g = a->g;
  CoreOp op = (CoreOp)a->row->parameter;
  A64Flags low = a64_flags(a);
  if (!low.x || low.op != op || term_width(g, low.x) > LONGEST_CHAIN) {
    low.x = low.c;
    low.y = t_bool(g, true);
  }
  Term x = t_concat(g, get(a, 1), low.x), y = t_concat(g, get(a, 2), low.y);
  Term result = t_extract(g, t_binary(g, op, x, y), term_width(g, low.x), width_at(a, 0));
  put(a, 0, result);
  if (!matched(a, 0, "S"))
    return;
  A64Flags wide = a64_flags_of_sum(g, op, x, y);
  wide.z = t_is_zero(g, result);
  wide.higher = t_and(g, wide.c, t_not(g, wide.z));
  wide.greater = t_and(g, wide.at_least, t_not(g, wide.z));
  a64_set_flags(a, wide);
}

static const Row rows[] = {
    {ROW("CCMP{W,X}{i,r}", compare_if, T_SUB)},      {ROW("CCMN{W,X}{i,r}", compare_if, T_ADD)},
    {ROW("CS{EL,INC,INV,NEG}{W,X}r", select_if, 0)}, {ROW("FCSEL{H,S,D}rrr", select_if, 0)},
    {ROW("ADC{S,}{W,X}r", with_carry, T_ADD)},       {ROW("SBC{S,}{W,X}r", with_carry, T_SUB)},
};

const RowFamily a64_flag_rows = {"Arm Architecture Reference Manual, C6.2", rows, COUNT_OF(rows)};
