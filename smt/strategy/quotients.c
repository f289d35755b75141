#include "smt/strategy/quotients.h"

#include "smt/strategy/profile.h"
#include "smt/transform/division.h"
#include "smt/transform/map.h"

enum { MAX_PAIRS = 8 };

typedef struct {
  uint32_t width;
  Term facts;
} Divider;

static Term divide_unknown(Graph *g, Term original, Node node, void *context) {
  Divider *divider = context;
  if (!is_division(term_op(g, original)))
    return 0;
  uint32_t width = divider->width;
  Term x = t_zext(g, node.arg[0], width), y = t_zext(g, node.arg[1], width);
  Term both = term_apply(g, "\ndivision", true, 2 * width, t_concat(g, x, y));
  Term q = t_zext(g, both, width), r = t_extract(g, both, width, width);
  Term most = t_ite(g, t_below(g, y, 2), x, t_binary(g, T_LSHR, x, t_const(g, width, 1)));
  Term small = t_ite(g, t_ult(g, x, y), t_and(g, t_is_zero(g, q), t_eq(g, r, x)),
                     t_and(g, t_not(g, t_is_zero(g, q)), t_ule(g, q, most)));
  Term facts = t_ite(g, t_is_zero(g, y), t_and(g, t_is_zero(g, t_not(g, q)), t_eq(g, r, x)),
                     t_and(g, t_ult(g, r, y), small));
  divider->facts = t_and(g, divider->facts, facts);
  return t_zext(g, node.op == T_UDIV ? q : r, node.width);
}

// a / b * b is a less the remainder, in any width.
static Term multiplies_back(Graph *g, Term product, Term remainder) {
  Node node = term_node(g, product), division = term_node(g, remainder);
  bool is_signed = division.op == T_SREM;
  Term (*extend)(Graph *, Term, uint32_t) = is_signed ? t_sext : t_zext;
  Term a = extend(g, division.arg[0], division.width + is_signed);
  Term b = extend(g, division.arg[1], division.width + is_signed);
  Term q = extend(g, t_binary(g, is_signed ? T_SDIV : T_UDIV, a, b), node.width);
  Term known = t_sub(g, extend(g, a, node.width), extend(g, remainder, node.width));
  Term applies = t_bool(g, false);
  for (unsigned i = 0; i < 2; i++)
    applies =
        t_or(g, applies,
             t_and(g, t_eq(g, node.arg[i], q), t_eq(g, node.arg[!i], extend(g, b, node.width))));
  return t_or(g, t_not(g, applies), t_eq(g, product, known));
}

static Term with_products(Graph *g, Arena *arena, Term goal) {
  Terms cone = term_cone(g, arena, &goal, 1), products = {0}, remainders = {0};
  EACH (t, cone) {
    Node node = term_node(g, *t);
    if (node.op == T_UREM || node.op == T_SREM)
      PUSH(arena, remainders, *t);
    if (node.op == T_MUL)
      PUSH(arena, products, *t);
  }
  if (products.count * remainders.count > MAX_PAIRS)
    return goal;
  EACH (product, products)
    EACH (remainder, remainders)
      goal = t_and(g, goal, multiplies_back(g, *product, *remainder));
  return goal;
}

Term relate_divisions(Graph *g, Term goal) {
  Arena *scratch = arena_new();
  goal = divide_magnitudes(g, with_products(g, scratch, goal));
  Divider divider = {0, t_bool(g, true)};
  Terms cone = term_cone(g, scratch, &goal, 1);
  EACH (t, cone)
    if (is_division(term_op(g, *t)) && term_width(g, *t) > divider.width)
      divider.width = term_width(g, *t);
  goal = term_map(g, goal, divide_unknown, &divider);
  arena_free(scratch);
  return t_and(g, goal, divider.facts);
}
