// Proves division that is done by multiplying with an estimate of the divisor's reciprocal.
#pragma once

#include "smt/base/options.h"

// UNDECIDED if the goal has no such division. The witness is not yet confirmed.
Answer decide_by_reciprocal(SideSolver solver, Graph *g, Term goal, double deadline);
