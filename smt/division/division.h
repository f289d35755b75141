// Proves integer division that is done with a float estimate of the divisor's reciprocal.
#pragma once

#include "smt/base/options.h"

// A goal that can be 1 if `goal` can, with divisions in place of the sequences that were
// understood.
Term recover_divisions(SideSolver side, Graph *g, Term goal, double deadline);
