// The refinement question for an IR function and its machine code. The calling convention ties the
// two together at entry, at each call and at the return. Whatever else says how they correspond is
// a guess, which is then proved.
#pragma once

#include "smt/decide/decide.h"
#include "smt/refine/query.h"

// What runs of one case have found out. It outlives their graphs.
typedef struct Guide Guide;
Guide *guide_new(Arena *arena);

typedef struct {
  uint32_t trips;  // how often to unroll a loop
  bool only_trips; // stop there even if further trips are certain
  // If set, what can be proved on the way is left out of the query. That query can give a proof,
  // but no counterexample.
  Solver *solver;
  double deadline; // 0 for none
  bool cuts_loops; // in place of unrolling them; it needs the solver
} CodePlan;

// Runs both machines, which are new. Returns NULL if one of them fails. If `*again` is then set,
// the guide has learnt something, and new machines in a new graph may get further.
Query *code_query(Guide *guide, CodePlan plan, Machine *before, Machine *after, bool *again);
// How the last query's missing obligations were proved, as methods joined by "+"; or NULL.
const char *guide_method(const Guide *guide);
