// For a case whose float results differ in a way that may be allowed: how far off they are.
#pragma once

#include "harness/check/attempt.h"

// Adds the worst error to a doubtful result. It becomes a refutation if an error is past a stated
// bound or of the wrong class, and a proof if all inputs keep to a stated bound.
void note_worst_error(const Question *question, Result *result);
