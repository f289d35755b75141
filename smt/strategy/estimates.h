// The errors of estimates: small values of free functions, by which a float is nudged.
#pragma once

#include "model/term/witness.h"

// Names the estimates of the goal that err under the witness, and by how much. NULL if none does.
const char *describe_errors(Graph *g, Term goal, const Witness *found);

// A goal that can be 1 if `goal` can, and that tries all the errors of a lone estimate at once. Its
// other work is then done once for all of them.
Term with_every_error(Graph *g, Term goal);
