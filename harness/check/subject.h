// A case inside the checker: both sides run into one graph, and the question about them.
#pragma once

#include "harness/check/check.h"
#include "harness/check/schedule.h"
#include "smt/refine/refine.h"

typedef struct Subject {
  Graph *g;
  Setting setting;
  Plan plan;
  Machine *before, *after; // the same machine if there is no `after`
  Query *query;
  Solver *solver; // for the gate; may be NULL
  double deadline;
} Subject;

// Runs both sides. Returns NULL if one has no meaning, and then `*failure` is the verdict.
Subject *subject_new(Arena *arena, const Function *before, const Function *after,
                     const CheckOptions *options, Result *failure);
// The same, by another plan than the usual one.
Subject *subject_planned(Arena *arena, const Function *before, const Function *after,
                         const CheckOptions *options, Plan plan, Result *failure);

// The same for IR and its machine code.
Subject *subject_of_code(Arena *arena, const Function *before, const Function *after,
                         const CheckOptions *options, Plan plan, Result *failure);
// For that: a subject with only its graph and setting.
Subject *subject_begun(Arena *arena, const CheckOptions *options, Plan plan);

// The verdict for what refine() found.
Result subject_result(Subject *subject, Refinement refinement);
