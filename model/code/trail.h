// A path condition as the list of facts that made it, so that paths which meet can be told apart by
// the little in which they differ. NULL is the empty trail. Trails are never changed.
#pragma once

#include "model/term/build.h"

typedef struct Trail {
  const struct Trail *older;
  Term fact;
  Term all; // this fact and the older ones
  uint32_t depth;
} Trail;

const Trail *trail_add(Graph *g, const Trail *trail, Term fact);
static inline Term trail_all(Graph *g, const Trail *trail) {
  return trail ? trail->all : t_bool(g, true);
}
static inline uint32_t trail_depth(const Trail *trail) { return trail ? trail->depth : 0; }
const Trail *trail_common(const Trail *a, const Trail *b);
// The facts that were added to `start`.
Term trail_since(Graph *g, const Trail *trail, const Trail *start);
// The two must exclude each other. Where the result holds, `*is_first` says which of them does.
const Trail *trail_join(Graph *g, const Trail *first, const Trail *second, Term *is_first);
// The fact that makes `narrower` of `path`, which it implies.
Term added_fact(Graph *g, Term path, Term narrower);
