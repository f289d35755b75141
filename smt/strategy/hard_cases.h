// Inputs on which a quotient or a root lies all but midway between two floats. A sequence that
// rounds wrongly may do so on no others, and they are far too rare to be met by chance.
#pragma once

#include "model/term/witness.h"

// A witness in the graph's arena on which the goal is 1, or NULL. One on which all free functions
// are zero, and so all estimates exact, is preferred.
Witness *try_hard_cases(Graph *g, Term goal, double deadline);
