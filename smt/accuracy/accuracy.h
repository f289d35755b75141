// Measures float results that need not be exact, in units in the last place of the exact value.
#pragma once

#include "smt/accuracy/meter.h"
#include "smt/base/options.h"

typedef struct {
  uint64_t inputs; // that were run; 0 if no output could be measured
  bool all_inputs;
  double ulp;     // the worst. No error counts as more than 2^width, which a wrong NaN does
  Witness *worst; // where that is
  // Where, with every estimate correctly rounded, a result is past its tolerance, or is a NaN or an
  // infinity in place of a number or the reverse. May be NULL.
  Witness *wrong;
  bool is_tolerated; // every output that was measured has a tolerance, and kept to it
} Accuracy;

// The witnesses live in the graph's arena, and have the points of the opaque functions.
Accuracy measure_accuracy(const Query *q, Tolerances tolerances, const SolverOptions *options,
                          double deadline);

// If running all inputs shows each approximate output to keep to its tolerance, whatever the
// estimates do: what else the query asks. Otherwise NULL.
const Query *beyond_tolerances(const Query *q, Tolerances tolerances, const SolverOptions *options,
                               double deadline);
