// Proves that a sequence which starts from an estimate rounds a quotient or a root correctly.
#pragma once

#include "smt/sat/sat.h"

// What theorems say of the last steps of the goal's sequences: a truth value that is 1 on every
// input. It is a constant if no step was understood.
Term rounding_facts(Graph *g, Term goal);

// With those facts, SAT is left with the scaling and the special values.
bool impossible_by_rounding(Graph *g, Term goal, SatLimits limits);
