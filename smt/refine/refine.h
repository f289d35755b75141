// Decides a refinement query. Answers live in the graph's arena.
#pragma once

#include "smt/decide/decide.h"
#include "smt/refine/query.h"

typedef enum {
  REFINE_FAULT,
  REFINES,
  VACUOUS,  // `before` is always undefined, or permits any result
  DIFFERS,  // on the witness, whatever `before` chooses
  DOUBTFUL, // it differs only where the model cannot be trusted
  UNSETTLED,
} Finding;

typedef struct {
  Finding finding;
  Strings methods;
  const char *reason; // for DOUBTFUL and REFINE_FAULT
  // For DIFFERS. It also has the choices of `before` that come closest.
  Witness *witness;
  bool needs_bad_luck; // with other choices, or without poison, `after` would be right
  uint64_t tested;     // for UNSETTLED
} Refinement;

Refinement refine(Solver *solver, const Query *q, double deadline);

// A term without choices of `before` that is 1 on every counterexample. If it is never 1, the query
// holds.
Term query_mismatch(const Query *q);
// The same for random inputs: it is also 1 where it would be if none of them were poison.
Term query_candidates(const Query *q);
// DIFFERS or DOUBTFUL if no choice of `before` repairs the candidate, else UNSETTLED.
Refinement refine_candidate(Solver *solver, const Query *q, const Witness *candidate,
                            double deadline);
// Whether the witness, with the choices that it has, breaks the query.
bool witness_refutes(const Query *q, const Witness *witness);
