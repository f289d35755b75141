// A name hides how a term is made, so that the rewriter leaves it whole and a local proof need not
// look inside. It is a free function of the term. So what is proved for any such function holds for
// the identity, which is what the prover and the samples take it for; a counterexample means
// nothing.
#pragma once

#include "model/term/build.h"

#define NAME_FUNCTION "named"

static inline Term term_named(Graph *g, Term t) {
  return term_apply(g, NAME_FUNCTION, true, term_width(g, t), t);
}

static inline bool is_name(const Graph *g, Node node) {
  return node.op == T_APPLY && !strcmp(g->functions.items[node.aux].name, NAME_FUNCTION);
}
