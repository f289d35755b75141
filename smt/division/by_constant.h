// Division by a constant, done with multiplications.
#pragma once

#include "smt/base/options.h"

// An equal goal, with the quotient or the remainder itself wherever other arithmetic computes one
// that the goal also has. `side` may be NULL.
Term recover_constant_divisions(const SideSolver *side, Graph *g, Term goal, double deadline);

// An equal goal, with remainders in place of the tests that multiply by a modular inverse.
Term recover_divisibility(Graph *g, Term goal);
