// Proofs that do not look inside multipliers, dividers and float arithmetic.
#pragma once

#include "smt/sat/sat.h"

// Decides the goal with free functions for its costly operations, so a witness is only a guess.
Answer decide_in_abstract(Graph *g, Term goal, SatLimits limits);
// Whether the goal is 0 whatever functions the costly operations are.
bool impossible_in_abstract(Graph *g, Term goal, SatLimits limits);
// The same, but cheaper, since it knows nothing of signs or of the order of operands.
bool impossible_by_congruence(Graph *g, Term goal, SatLimits limits);

// Whether a short search shows two terms to be the same unsigned number. Their widths may differ.
bool provably_equal(Graph *g, Term a, Term b, double deadline);

// An equal term, in which costly operations on provably equal operands are one term.
Term merge_equivalents(Graph *g, Term root, double deadline);
