// Looks for a counterexample where induction has failed, among runs that a replay can repeat: a few
// trips with any inputs, many trips with fixed ones, and waves whose active lanes are known.
#pragma once

#include "harness/check/attempt.h"

// What the failed proof left.
typedef struct {
  const Subject *subject; // NULL if an invariant failed before the query was built
  const Witness *witness; // on which the query fails, or NULL; no run need reach it
  const char *obstacle;
} Lead;

Result search_counterexample(const Question *question, Plan plan, const Lead *lead);

// The plan for a long run on the inputs that the witness gives a subject.
Plan plan_for_inputs(const Subject *subject, Plan plan, const Witness *witness);

// The first and cheapest part of that search: a few trips, on buffers that are far apart. Sets the
// result if that refutes, or leaves no time for more.
bool ends_with_pointers_apart(const Question *question, Plan plan, Result *result);
