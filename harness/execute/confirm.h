// Executes a counterexample to machine code, as far as its first call.
#pragma once

#include "harness/check/check.h"

// For a refutation of assembly, fills in `result->executed` and `result->execution`.
void confirm_result(Arena *arena, const Function *before, const Function *after,
                    const CheckOptions *options, Result *result);
