// Proofs for every trip count. Each loop is replaced, as it runs, by something without a cycle, so
// that the ordinary refinement query of the two machines is the rest of the proof.
//
// - A loop that both sides have runs one arbitrary trip, from a state that the invariant describes.
//   The states on entry and after the trip are observed, and so compared (lockstep.c).
// - A waterfall loop becomes what a lane does in the trip that serves it (waterfall.c).
//
// Invariants are guessed from the programs and checked by the solver. A query built this way may
// fail on states that no run reaches, so it can prove but never refute.
#pragma once

#include "model/exec/execute.h"
#include "smt/decide/decide.h"

// Lives in the arena, and belongs to one case.
typedef struct Induction Induction;

// `smt2`, unless it is NULL, receives each side question that a proof may rest on.
Induction *induction_new(Arena *arena, Solver *solver, double deadline, FILE *smt2);

// Whether some loop is to be run in step with one of the other side, and so needs a proposal.
bool has_ordinary_loops(Arena *arena, const Function *function, const Target *target);
// Guesses how the two sides' loops correspond, from machines that have unrolled them a few times.
void induction_propose(Induction *induction, const Machine *before, const Machine *after);

// Runs a whole function, `before` first. The machine fails if an invariant does.
void induction_run(Induction *induction, Execution *e);
// Whether that failure has led to a weaker proposal, with which both sides may be run again.
bool induction_revised(Induction *induction);

// Makes later runs cover only trip counts up to `most`, where a loop's count is set ahead of it.
// Returns false if the last run had no such loop.
bool induction_limit_trips(Induction *induction, uint64_t most);
// In the graph of the last run: that the first loop seems to make between so many trips.
Term induction_lasts(const Induction *induction, Graph *g, uint64_t least, uint64_t most);
