// Decides an IR function against its machine code.
#pragma once

#include "harness/check/attempt.h"

// Whether a proof in step should be tried before the whole question is put to the solver.
bool prefers_steps(const Question *question);
// Returns true if `*result` is the verdict: `proved`, or `bounded` if loops had to be unrolled.
// Otherwise `*obstacle` says what stood in the way of a proof.
bool prove_in_step(const Question *question, Plan plan, Result *result, const char **obstacle);
