// Float arithmetic in outline: exact in signs, exponents and special values, with unknown digits.
#pragma once

#include "smt/transform/unpacked.h"

// With the first one of a denormal moved to the top too.
Unpacked normal_form(Graph *g, Term x);

// A goal that can be 1 if `goal` can. The digits of a quotient or a root are a free function of the
// significands. Of sums, conversions and products of two variables only the NaNs are known.
Term goal_in_outline(Graph *g, Term goal);
