// Fills in the templates of an IR function's inline assembly, with registers of its own choice.
#pragma once

#include "harness/run/flags.h"
#include "model/program/program.h"

// One entry for each `inline asm`, in order, without its code. `*text` defines a function
// `inline.N` for each entry N that is not unsupported.
InlinedCodes templates_of(Arena *arena, const Function *source, TargetName target,
                          const char **text);
