// A second opinion on a proof.
#pragma once

#include "harness/check/check.h"

// Does nothing unless the result is a proof and the solver has an auditor. Otherwise the case is
// checked again, with no rewriting and no strategy of ours, and has the whole timeout for that. The
// result is marked, or becomes an error if the second check contradicts it.
void audit_result(Arena *arena, const Solver *solver, const Function *before, const Function *after,
                  const CheckOptions *options, Result *result);
