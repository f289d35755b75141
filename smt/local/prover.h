// Proves small claims about a large graph, at a cost that hardly grows with the graph. Only the
// terms near a claim, and the facts that speak of them, go to the solver; each term beyond them
// stands for any value. That can lose a proof but cannot make one, and gives no counterexample.
#pragma once

#include "model/state/machine.h"
#include "smt/decide/decide.h"

// How far from the claim to look, at most.
typedef enum { REACH_NEAR, REACH_MIDDLE, REACH_FAR } Reach;

// The facts that are taken from one group do not crowd out those of another.
enum { KNOWN_GROUPS = 4 };

typedef struct {
  Term focus;               // the condition to be ruled out
  Term known[KNOWN_GROUPS]; // where all these hold; 0 for none
  Caveats excuses;          // and none of these does
  bool is_equation; // the focus is that two values differ which are expected to be made alike
} Claim;

typedef struct Prover Prover;

// Lives in the graph's arena. Without a solver it only rewrites, which takes no clock.
Prover *prover_new(Graph *g, Solver *solver, double deadline);
bool prover_excludes(Prover *prover, Claim claim, Reach reach);
// Whether some term lies close below both.
bool prover_relates(Prover *prover, Term a, Term b);
