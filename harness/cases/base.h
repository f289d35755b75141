// With --base-llc, a case that fails is tried on a second compiler. It is excused if that is shown
// not to get it right either.
#pragma once

#include "harness/cases/plan.h"

// Whether the verdict is a failure, or the compiler declined the function.
bool case_is_mishandled(const Case *item);

// Sets the `base` fields of a case of this batch that has its verdict, if they matter. The case
// becomes an error if the base compiler does not work. Results live in the arena.
void base_weigh(Arena *arena, Solver *solver, const Request *request, const Batch *batch,
                Case *item);
