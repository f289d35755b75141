// Gives a case its verdict.
#pragma once

#include "harness/cases/case.h"

// Does nothing to a case that is settled. A case with `stages` is proved if each follows from the
// one before. If two of them are refuted, they become its `before` and `after`. Results live in the
// arena.
void case_decide(Arena *arena, Solver *solver, Case *item);
