// The refinement question for an IR function and its machine code. The calling convention ties the
// two together at entry, at each call and at the return. Whatever else says how they correspond is
// a guess, which the query then has to prove.
#pragma once

#include "smt/refine/query.h"

// What runs of one case have found out. It outlives their graphs.
typedef struct Guide Guide;
Guide *guide_new(Arena *arena);

typedef struct {
  uint32_t trips;  // how often to unroll a loop
  bool only_trips; // stop there even if further trips are certain
} CodePlan;

// Runs both machines, which are new. Returns NULL if one of them fails, or if the guide has learnt
// something: then `*again` is set, and new machines in a new graph will get further.
Query *code_query(Guide *guide, CodePlan plan, Machine *before, Machine *after, bool *again);
