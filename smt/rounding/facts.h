// What the theorems of this folder share: each adds a fact, with its conditions, beside a goal.
#pragma once

#include "smt/base/float_format.h"
#include "smt/rounding/chain.h"

typedef struct {
  Graph *g;
  Arena *arena;
  Terms cone;      // of the goal
  bool *is_nudged; // by term of the goal
  Term facts;      // 1 on every input
} Theorems;

// `end` is the term of the goal that the chain was found from.
void state_quotient(Theorems *k, const Chain *chain, Term end);
void state_root(Theorems *k, const Chain *chain, Term end);
// For any fused multiply-add.
void state_neighbours(Theorems *k, Term fused);

static inline void state(Theorems *k, Term condition, Term fact) {
  k->facts = t_and(k->g, k->facts, t_or(k->g, t_not(k->g, condition), fact));
}

static inline Term size_of(Graph *g, Term x) { return t_zext(g, x, term_width(g, x) - 1); }

static inline Term field_of(Graph *g, Term x) {
  FloatLayout layout = float_layout(term_width(g, x));
  return t_zext(g, t_extract(g, x, layout.precision - 1, layout.exponent_bits), 16);
}

static inline Term is_finite(Graph *g, Term x) {
  return t_below(g, field_of(g, x), 2 * (uint64_t)float_layout(term_width(g, x)).bias + 1);
}

// Finite, and at least 2^binades times the least normal float.
static inline Term is_normal(Graph *g, Term x, uint32_t binades) {
  return t_and(g, is_finite(g, x), t_not(g, t_below(g, field_of(g, x), 1 + binades)));
}

// Whether two numbers differ by at most 1.
static inline Term is_near(Graph *g, Term a, Term b) {
  return t_below(g, t_add_const(g, t_sub(g, a, b), 1), 3);
}

// Then it is rounded to one of the two floats around the value that it approximates.
static inline bool is_within_a_quarter(const Chain *c, const Link *link) {
  uint32_t precision = float_layout(term_width(c->g, c->value)).precision;
  return affine_distance(&link->exact, 1) * (UINT64_C(4) << precision) < 1;
}
