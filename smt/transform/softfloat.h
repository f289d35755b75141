// IEEE arithmetic in integer terms.
#pragma once

#include "model/term/term.h"

// A term equal to `root` that has no float operation below it.
Term lower_floats(Graph *g, Term root);
// The same for those that not every solver has: ldexp, nudges, and any on halves or quadruples.
Term lower_unusual_floats(Graph *g, Term root);
