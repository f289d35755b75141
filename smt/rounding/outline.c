#include "smt/rounding/outline.h"

#include "smt/transform/map.h"
#include "smt/transform/unpacked.h"

Unpacked normal_form(Graph *g, Term x) {
  return normalize(g, unpack(g, x, working_exponent_width(term_width(g, x))), UINT32_MAX);
}

// After the leading one come the fraction, a guard bit and a sticky bit.
static Term digits(Graph *g, const char *function, Unpacked x, Term operands) {
  return term_apply(g, function, true, term_width(g, x.significand) + 1, operands);
}

static Term quotient_in_outline(Graph *g, Term a, Term b) {
  Unpacked x = normal_form(g, a), y = normal_form(g, b);
  uint32_t width = term_width(g, x.exponent);
  Term rest = digits(g, "\nquotient", x, t_concat(g, x.significand, y.significand));
  rest = t_ite(g, t_eq(g, x.significand, y.significand), t_zero(g, term_width(g, rest)), rest);
  Term gap = t_sub(g, t_sub(g, x.exponent, y.exponent),
                   t_zext(g, t_ult(g, x.significand, y.significand), width));
  Term invalid = t_or(g, t_and(g, x.zero, y.zero), t_and(g, x.infinite, y.infinite));
  Unpacked q = {.nan = t_or(g, t_or(g, x.nan, y.nan), invalid),
                .infinite = t_or(g, x.infinite, y.zero),
                .zero = t_or(g, x.zero, y.infinite),
                .sign = t_xor(g, x.sign, y.sign),
                .exponent = gap,
                .significand = t_concat(g, t_bool(g, true), rest)};
  return round_and_pack(g, q, term_width(g, a));
}

static Term root_in_outline(Graph *g, Term a) {
  Unpacked x = normal_form(g, a);
  Term rest = digits(g, "\nroot", x, t_concat(g, x.significand, t_zext(g, x.exponent, 1)));
  x.nan = t_or(g, x.nan, t_and(g, x.sign, t_not(g, x.zero)));
  x.exponent = t_binary(g, T_ASHR, x.exponent, t_const(g, term_width(g, x.exponent), 1));
  x.significand = t_concat(g, t_bool(g, true), rest);
  return round_and_pack(g, x, term_width(g, a));
}

// The same function of the same numbers, in either order where that does not matter.
static Term unknown_result(Graph *g, Node node) {
  Term takes_nan = t_bool(g, false), a = node.arg[0], b = node.arg[1];
  for (unsigned i = 0; i < float_operands(node.op); i++)
    takes_nan = t_or(g, takes_nan, t_unary(g, T_FISNAN, node.arg[i]));
  Term pair = b ? t_ite(g, t_ult(g, a, b), t_concat(g, a, b), t_concat(g, b, a)) : a;
  const char *name = arena_printf(g->arena, "\nany %s %u", core_name(node.op), term_width(g, a));
  Term result = term_apply(g, name, true, node.width, t_concat(g, node.arg[2], pair));
  return t_ite(g, t_or(g, takes_nan, t_unary(g, T_FISNAN, result)), float_quiet_nan(g, node.width),
               result);
}

static Term in_outline(Graph *g, Term original, Node node, void *context) {
  (void)original, (void)context;
  switch (node.op) {
  case T_FDIV: return quotient_in_outline(g, node.arg[0], node.arg[1]);
  case T_FSQRT: return root_in_outline(g, node.arg[0]);
  case T_FMUL: return term_is_const(g, node.arg[1]) ? 0 : unknown_result(g, node);
  case T_FADD:
  case T_FMA:
  case T_FCONVERT: return unknown_result(g, node);
  default: return 0;
  }
}

Term goal_in_outline(Graph *g, Term goal) { return term_map(g, goal, in_outline, NULL); }
