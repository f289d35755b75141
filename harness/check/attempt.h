// One try at deciding a case, by one plan.
#pragma once

#include "harness/check/subject.h"

// What all the attempts at a case share.
typedef struct {
  Arena *arena;
  Solver *solver;
  const Function *before, *after;
  const CheckOptions *options;
  double deadline;
} Question;

// NULL if there is nothing to decide, and then `*failure` is the verdict.
Subject *attempt_prepare(const Question *question, Plan plan, Result *failure);
bool observes_nothing(const Subject *subject);
// A proof by unrolling is whole only if no loop can run longer.
void note_bound(const Question *question, const Subject *subject, Result *result);
// For a subject without induction: bounded unless its loops were unrolled to their end.
Result attempt_decide(const Question *question, Subject *subject);
// The same for one candidate: refuted or tested.
Result attempt_candidate(const Question *question, Subject *subject, const Witness *candidate);
// Returns true if that is all that the options ask for.
bool attempt_write_query(const Question *question, const Subject *subject);
