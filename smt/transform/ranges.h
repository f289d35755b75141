// Interval arithmetic on floats, which settles the tests for NaNs, overflow and denormals that
// stand between one operation and the next.
#pragma once

#include "model/term/term.h"

// Of a finite float of at most 64 bits.
typedef struct {
  double least, greatest; // of its magnitude, where that is not zero
  bool may_be_zero, may_be_negative;
} FloatRange;

// A term that is equal to `root` wherever the float `*seed` is in its range. `*seed` becomes its
// counterpart in that term.
Term fold_by_ranges(Graph *g, Term root, Term *seed, FloatRange range);

// The form that the rewriter gives a float where the payload of a NaN does not matter.
Term float_as_operand(Graph *g, Term t);
// For a constant of at most 64 bits.
double float_constant(Graph *g, Term t);
// Rounded to the format.
Term float_term(Graph *g, uint32_t width, double value);
