// Float sums and products in one order, for a graph in which a function's flags allow any order.
// Terms that are equal as algebra then become the same term, though their values would differ.
#pragma once

#include "model/term/term.h"

typedef enum {
  ALGEBRA_REORDERS = 1 << 0,    // the operands of a sum, and those of a product
  ALGEBRA_UNFUSES = 1 << 1,     // FMA is a product and a sum
  ALGEBRA_DISTRIBUTES = 1 << 2, // products over sums, and like terms add up
} FloatAlgebra;

// The normal form of a rewritten sum, product or FMA under the graph's `float_algebra`, or the term
// itself if that is too large.
Term float_algebra_form(Graph *g, Term t);
