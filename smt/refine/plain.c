#include "smt/refine/plain.h"

#include "smt/refine/instantiate.h"

static Term is_slight(Graph *g, const Obligation *o, bool gross) {
  uint32_t width = term_width(g, o->expected.bits);
  if (width != 16 && width != 32 && width != 64 && width != 128)
    return t_bool(g, false);
  Term nans =
      t_and(g, t_unary(g, T_FISNAN, o->expected.bits), t_unary(g, T_FISNAN, o->actual.bits));
  if (!gross)
    return nans;
  Term magnitudes = t_extract(g, t_or(g, o->expected.bits, o->actual.bits), 0, width - 1);
  return t_or(g, nans, t_eq(g, magnitudes, t_zero(g, width - 1)));
}

Query *query_of_plain_values(const Query *q, bool gross) {
  Graph *g = q->g;
  Query *plain = arena_copy(g->arena, q, sizeof *q);
  plain->obligations.items = NULL;
  plain->obligations.count = plain->obligations.capacity = 0;
  Term defined = t_bool(g, true);
  Terms differs = {0};
  EACH (o, q->obligations)
    if (o->is_undefined) {
      defined = t_and(g, defined, t_not(g, o->guard));
    } else {
      PUSH(g->arena, plain->obligations, *o);
      PUSH(g->arena, differs,
           t_and(g, t_ne(g, o->expected.bits, o->actual.bits),
                 t_not(g, t_or(g, o->actual.poison, is_slight(g, o, gross)))));
    }
  // What is wrong both where `after` chooses zeros and where it chooses ones is seldom luck.
  Term *lucky[2];
  for (int ones = 0; ones < 2 && differs.count; ones++) {
    lucky[ones] = arena_copy(g->arena, differs.items, differs.count * sizeof(Term));
    instance_apply(g, instance_of_luck(g, ones), lucky[ones], differs.count);
  }
  for (uint32_t i = 0; i < differs.count; i++) {
    Obligation *o = &plain->obligations.items[i];
    Term always = t_and(g, differs.items[i], t_and(g, lucky[0][i], lucky[1][i]));
    o->guard = t_and(g, t_and(g, o->guard, defined), always);
    o->actual = element_of(g, o->actual.bits);
  }
  return plain;
}
