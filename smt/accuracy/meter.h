// Finds the approximate floats among a query's outputs, and builds their errors as terms.
#pragma once

#include "smt/accuracy/interpret.h"
#include "smt/refine/query.h"

// The error that `before` allows in one of its values.
typedef struct {
  Term value;
  double ulp;
} Tolerance;
typedef LIST(Tolerance) Tolerances;

typedef struct {
  Terms values; // of `before`, that were measured
  Term error;  // the greatest of their errors in ULP, as a double; zero on inputs that do not count
  Term beyond; // a tolerance is passed
  Term wrong;  // that, or a NaN or an infinity is in place of a number, or the reverse
  Term outputs;      // both sides of what was measured, as the query has them
  bool is_tolerated; // each value has a tolerance
  Query rest;        // the query, with those values expected to be what they are
} Meter;

Meter meter_of(const Query *q, Tolerances tolerances, Reading reading);
