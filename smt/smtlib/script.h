// Goals as scripts in standard SMT-LIB 2.6, for other solvers.
#pragma once

#include "smt/base/options.h"

#include <stdio.h>

// Writes the goal as a block that ends in (check-sat) and can follow another block.
void smt2_write(FILE *out, Graph *g, Term goal);

// Asks the solver whether the goal can be 1 for all values of the `bound` leaves. The witness is
// its model, not yet confirmed, and `method` is set only for a fault.
Answer smt2_decide(OutsideSolver *solver, Graph *g, Term goal, Terms bound, double deadline);
