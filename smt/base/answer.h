// What a strategy says about a goal.
#pragma once

#include "model/term/witness.h"

typedef enum { UNDECIDED, IMPOSSIBLE, POSSIBLE, SOLVER_FAULT } Outcome;

typedef struct {
  Outcome outcome;
  const char *method; // the strategies that answered, joined by "+"; for a fault, its cause
  Witness *witness;   // if POSSIBLE: the evaluator has confirmed that it makes the goal 1
  uint64_t tested;    // if UNDECIDED: the number of inputs on which the goal was 0
} Answer;
