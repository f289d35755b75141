// Several RUN lines of a test often give a function the same code. Such cases are one question, and
// have one identity: a hash of all that their verdict may depend on.
#pragma once

#include "harness/cases/case.h"

// Gives an identity to each unsettled case whose `after` is a function of `output`, which is
// assembly. `input` is the text that their `before` was read from.
void cases_identify(Arena *arena, Cases cases, const char *input, const Module *output);
