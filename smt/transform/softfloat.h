// IEEE arithmetic in integer terms.
#pragma once

#include "model/term/term.h"

// A term equal to `root` that has no float operation below it.
Term lower_floats(Graph *g, Term root);
// The same for those that not every solver has: ldexp, nudges, and any on quadruples
// or, unless they are kept, on halves.
Term lower_unusual_floats(Graph *g, Term root, bool keeps_halves);
