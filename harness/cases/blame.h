// Finds the first pass that goes wrong in a case that failed, by running its compiler again.
#pragma once

#include "harness/cases/case.h"

// Sets `item->blame`, in the arena, if the case failed and a pass can be named. `request` gives the
// compiler's limits.
void blame_case(Arena *arena, Solver *solver, const Request *request, Case *item);
