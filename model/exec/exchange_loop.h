// A pass on IR turns an atomic update into a loop that tries a compare-exchange until it succeeds.
// A trip that fails only reads, so the loop does what its last trip does.
#pragma once

#include "model/program/program.h"

// `after` with each such loop cut down to a trip that starts from any value and succeeds. It is the
// very same if it has none, or if `before` has a compare-exchange of its own.
const Function *with_last_exchanges(Arena *arena, const Function *after, const Function *before);
