// Guesses the choices of `before` that make it agree with `after`, as terms over the inputs and the
// choices of `after`. Any guess is sound for a proof; a bad one only fails to give it.
#pragma once

#include "model/term/witness.h"
#include "smt/refine/query.h"

// Every choice of `before`, and a term without such choices for each.
typedef struct {
  Terms choices, values;
} Instance;

typedef enum {
  GUESS_INVERTING, // solve each output for its choices
  GUESS_PARALLEL,  // walk the two sides' terms together
  GUESS_BY_NAME,   // match the registers that both sides have, first
  GUESS_ZEROS,
  GUESS_ONES,
  GUESS_COUNT
} Guess;

Instance instance_guess(const Query *q, Guess guess);
// The choices as the witness has them.
Instance instance_from_witness(Graph *g, const Witness *witness);
// Not an instance for a proof: the choices of `after`, as all zeros or all ones.
Instance instance_of_luck(Graph *g, bool ones);
void instance_apply(Graph *g, Instance instance, Term *roots, uint32_t count);
Term instance_of(Graph *g, Instance instance, Term t);

// Replaces each leaf that is not of the role `kept` by its value, and so each application of a
// function to a known argument.
Term ground(Graph *g, Term t, const Witness *witness, Role kept);
