// The solver that audits proofs, as a child process.
#pragma once

#include "model/base/arena.h"

// An OutsideSolver of smt/base/options.h.
const char *cvc5_answer(Arena *arena, const char *script, double deadline);
// Why cvc5 cannot be used, or NULL if it answers two plain questions rightly.
const char *cvc5_fault(Arena *arena);
