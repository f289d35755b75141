#include "smt/strategy/widening.h"

#include "model/term/pieces.h"
#include "smt/sat/sat.h"
#include "smt/transform/map.h"

// A narrower sum is no address, and may be the test for an overflow.
enum { MAX_CARRY_WIDTH = 33 };
enum { MIN_WIDTH = 16, MAX_SUMS = 32, MAX_PREMISE_TERMS = 48, CONFLICTS = 500 };

typedef struct {
  Arena *arena;
  Terms conjuncts;
  Term kept; // that nothing overflows, where this was used
  unsigned sums;
  double deadline;
} Widening;

static Term premises_on(Graph *g, const Widening *w, Term operand) {
  Term all = t_bool(g, true);
  EACH (conjunct, w->conjuncts) {
    Terms cone = *conjunct > operand ? term_cone(g, w->arena, conjunct, 1) : (Terms){0};
    for (uint32_t i = 0; i < cone.count && cone.count <= MAX_PREMISE_TERMS; i++)
      if (cone.items[i] == operand)
        all = t_and(g, all, *conjunct);
  }
  return all;
}

// The sum of extensions that `t` is, or `t`.
static Term widened(Graph *g, Widening *w, Term t) {
  Term narrow = bottom_piece(g, t);
  Node sum = term_node(g, narrow);
  uint32_t width = term_width(g, t);
  bool is_signed = t == t_sext(g, narrow, width);
  if ((sum.op != T_ADD && sum.op != T_SUB) || sum.width < MIN_WIDTH || narrow == t ||
      (!is_signed && t != t_zext(g, narrow, width)) || w->sums++ >= MAX_SUMS)
    return t;
  Term (*extend)(Graph *, Term, uint32_t) = is_signed ? t_sext : t_zext;
  Term a = extend(g, sum.arg[0], width), b = extend(g, sum.arg[1], width);
  Term exact = t_binary(g, sum.op, t_zext(g, a, sum.width + 1), t_zext(g, b, sum.width + 1));
  Term overflows = t_xor(g, t_sign(g, exact), is_signed ? t_sign(g, narrow) : t_bool(g, false));
  Term premises = premises_on(g, w, sum.arg[0]);
  if (term_is_const(g, premises) ||
      sat_decide(g, t_and(g, premises, overflows), (SatLimits){CONFLICTS, w->deadline}).outcome !=
          IMPOSSIBLE)
    return t;
  w->kept = t_and(g, w->kept, t_not(g, overflows));
  return t_binary(g, sum.op, widened(g, w, a), widened(g, w, b));
}

// An index may be scaled by a shift.
static Term widened_addend(Graph *g, Widening *w, Term t) {
  Term low = bottom_piece(g, t);
  uint32_t width = term_width(g, t), shift = term_is_zero(g, low) ? term_width(g, low) : 0;
  if (term_op(g, t) != T_CONCAT)
    return t;
  Term index = t_extract(g, t, shift, width - shift), wide = widened(g, w, index);
  return wide == index ? t : t_concat(g, wide, shift ? low : 0);
}

Term widen_sums(Graph *g, Term goal, double deadline) {
  Widening w = {.arena = arena_new(), .kept = t_bool(g, true), .deadline = deadline};
  w.conjuncts = conjuncts_of(g, w.arena, goal);
  Terms cone = term_cone(g, w.arena, &goal, 1), from = {0}, to = {0};
  bool *seen = NEW(w.arena, bool, goal + 1);
  EACH (t, cone) {
    Node node = term_node(g, *t);
    for (unsigned i = 0;
         (node.op == T_ADD || node.op == T_SUB) && node.width > MAX_CARRY_WIDTH && i < 2; i++) {
      Term wide = seen[node.arg[i]] ? node.arg[i] : widened_addend(g, &w, node.arg[i]);
      seen[node.arg[i]] = true;
      if (wide != node.arg[i]) {
        PUSH(w.arena, from, node.arg[i]);
        PUSH(w.arena, to, wide);
      }
    }
  }
  term_substitute(g, &goal, 1, from.items, to.items, from.count);
  arena_free(w.arena);
  return t_and(g, w.kept, goal);
}
