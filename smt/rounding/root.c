// A root that is within one place, and the residuals that settle its last bit.
#include "smt/rounding/facts.h"

void state_root(Theorems *k, const Chain *c, Term end) {
  Graph *g = k->g;
  const Link *link = chain_link(c, c->value);
  uint32_t precision = float_layout(term_width(g, end)).precision;
  Term is_positive = t_and(g, is_normal(g, c->d, precision), t_not(g, t_sign(g, c->d)));
  if (link->halves == 1 && is_within_a_quarter(c, link))
    state(k, t_and(g, c->plain, is_positive), is_near(g, end, t_unary(g, T_FSQRT, c->d)));
}

// The product of two neighbours is just below the square of their midpoint, with no float between.
// So x exceeds it exactly if the root of x rounds to the greater of the two, or above.
void state_neighbours(Theorems *k, Term fused) {
  Graph *g = k->g;
  Node node = term_node(g, fused);
  Term a = size_of(g, node.arg[0]), b = size_of(g, node.arg[1]), x = node.arg[2];
  Term upper = t_zext(g, t_ite(g, t_ult(g, a, b), b, a), node.width);
  const Term conditions[] = {t_ne(g, a, b),
                             t_xor(g, t_sign(g, node.arg[0]), t_sign(g, node.arg[1])),
                             is_normal(g, node.arg[0], 0),
                             is_normal(g, node.arg[1], 0),
                             is_normal(g, x, float_layout(node.width).precision + 2),
                             t_not(g, t_sign(g, x))};
  Term holds = is_near(g, a, b);
  for (size_t i = 0; i < COUNT_OF(conditions); i++)
    holds = t_and(g, holds, conditions[i]);
  Term exceeds = t_binary(g, T_FLT, t_zero(g, node.width), fused);
  state(k, holds,
        t_and(g, t_not(g, t_unary(g, T_FISNAN, fused)),
              t_eq(g, exceeds, t_ule(g, upper, t_unary(g, T_FSQRT, x)))));
}
