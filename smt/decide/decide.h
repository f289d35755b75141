// Decides whether a truth-valued term can be 1, by the cheapest strategy that answers. Leaves of
// every role, and the free functions, range freely here: smt/refine deals with quantifiers.
#pragma once

#include "smt/base/options.h"
#include "smt/smtlib/script.h"

Knowledge *knowledge_new(void);
void knowledge_free(Knowledge *knowledge);

// Belongs to one thread at a time.
typedef struct Solver Solver;
Solver *solver_new(SolverOptions options);
// A solver that leaves every proof to the other's auditor, or NULL if that has none.
Solver *solver_for_audit(const Solver *solver);
const SolverOptions *solver_options(const Solver *solver);
void solver_free(Solver *solver);

// The answer lives in the graph's arena. New terms may be added to the graph.
Answer decide(Solver *solver, Graph *g, Term goal, Effort effort, double deadline);

// Whether the goal can be 1 for all values of the `bound` leaves at once. The witness sets the
// other leaves and the free functions, and is not confirmed. A large goal is left undecided.
Answer decide_for_all(Solver *solver, Graph *g, Term goal, Terms bound, double deadline);
