// A compiler moves an extension past a sum that must not overflow, above all in an address.
#pragma once

#include "model/term/term.h"

// An equal goal, in which each extended sum that its conjuncts keep from overflowing is a sum of
// extensions.
Term widen_sums(Graph *g, Term goal, double deadline);
