// From generic MIR back to LLVM IR. Results live in the arena.
#pragma once

#include "harness/campaign/ir/statement.h"
#include "harness/triage/judge.h"

// A module whose function `f` is likely to be translated into the program's instructions, or NULL
// if IR has nothing like one of them. It is a guess, which has to be checked in its own right.
const char *lift_program(Arena *arena, const Program *mir);
