// Terms as polynomials. Sums, products, slices, extensions, comparisons, selections and division
// by a constant are exact; any other term becomes atoms about which only the range is known.
#pragma once

#include "smt/algebra/polynomial.h"

// An integer expression, and bounds that may be tighter than those of its summands.
typedef struct {
  Polynomial polynomial;
  Interval range;
} Quantity;

typedef struct {
  const Graph *g;
  Ring *ring;
  Terms cone;
  Quantity *congruent; // by term: equal to it modulo 2^width
} Translation;

// Says that a leaf is congruent to plus or minus divisor * quotient + remainder.
typedef struct {
  Term leaf;
  bool is_negative;
  Integer divisor;
  Interval quotient, remainder;
} Multiple;

// `multiple` may be NULL. Lives in `arena`. NULL if the polynomials grow past a fixed amount of
// work.
Translation *translate(Arena *arena, const Graph *g, Term root, const Multiple *multiple);

// These may add atoms to the ring, and set its `too_large`.
Quantity unsigned_value(const Translation *translation, Term t);
Quantity signed_value(const Translation *translation, Term t);
