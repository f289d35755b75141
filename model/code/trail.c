#include "model/code/trail.h"

const Trail *trail_add(Graph *g, const Trail *trail, Term fact) {
  if (term_is_ones(g, fact))
    return trail;
  Trail longer = {trail, fact, t_and(g, trail_all(g, trail), fact), trail_depth(trail) + 1};
  return arena_copy(g->arena, &longer, sizeof longer);
}

const Trail *trail_common(const Trail *a, const Trail *b) {
  while (a && b && a != b)
    if (a->depth > b->depth)
      a = a->older;
    else
      b = b->older;
  return a == b ? a : NULL;
}

Term trail_since(Graph *g, const Trail *trail, const Trail *start) {
  Terms facts = {0};
  for (; trail && trail != start; trail = trail->older)
    PUSH(g->arena, facts, trail->fact);
  Term all = t_bool(g, true);
  for (uint32_t i = facts.count; i--;)
    all = t_and(g, all, facts.items[i]);
  return all;
}

static Term first_fact_since(Graph *g, const Trail *trail, const Trail *start) {
  Term fact = t_bool(g, true);
  for (; trail && trail != start; trail = trail->older)
    fact = trail->fact;
  return fact;
}

const Trail *trail_join(Graph *g, const Trail *first, const Trail *second, Term *is_first) {
  const Trail *common = trail_common(first, second);
  Term mine = trail_since(g, first, common), fork = first_fact_since(g, first, common);
  bool parted_there = term_is_zero(g, t_and(g, fork, first_fact_since(g, second, common)));
  *is_first = parted_there ? fork : mine;
  return trail_add(g, common, t_or(g, mine, trail_since(g, second, common)));
}

Term added_fact(Graph *g, Term path, Term narrower) {
  bool negated = term_op(g, narrower) == T_NOT;
  Node both = term_node(g, negated ? term_node(g, narrower).arg[0] : narrower);
  if (narrower == path)
    return t_bool(g, true);
  for (int i = 0; i < 2 && both.op == (negated ? T_OR : T_AND); i++)
    if (both.arg[i] == (negated ? t_not(g, path) : path))
      return negated ? t_not(g, both.arg[!i]) : both.arg[!i];
  return narrower;
}
