// The strategies, and the order in which a goal meets them.
#pragma once

#include "smt/base/options.h"
#include "smt/z3/query.h"

// The witness is not yet confirmed. Without `side`, strategies that pose side goals are left out.
Answer run_strategies(const SolverOptions *options, Z3Session *z3, const SideSolver *side, Graph *g,
                      Term goal, Effort effort, double deadline);
