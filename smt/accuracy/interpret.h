// Gives the opaque float functions their mathematical values, so that an error can be measured. The
// terms that come of this can be run, but are for no solver.
#pragma once

#include "model/term/witness.h"

// An error of 1 ULP is read in two ways. A figure should be one that can occur, and a proof must
// cover all that may.
typedef enum {
  TO_NEXT_FLOAT, // an instruction gives one of the two floats around its exact value
  BY_ONE_PLACE,  // or one on either side of the rounded value; one with no known bound stays opaque
} Reading;

// Each function that is known here becomes its rounded value, which an instruction may miss.
Term interpret(Graph *g, Term t, Reading reading);
// A float whose last operation is a function, a quotient or a root, before that is rounded and in a
// wider format. Otherwise 0. Sets `*is_alone` if no opaque function went into the operands.
Term unrounded(Graph *g, Term t, bool *is_alone);
// That last operation.
Term operation_under(Graph *g, Term t);

// The truth value that no approximate instruction in an interpreted term errs.
Term errs_nowhere(Graph *g, Term interpreted);
// Sets the points of the opaque functions under `t` to the values that interpret() gives them.
void witness_set_functions(Graph *g, Witness *witness, Term t);
bool has_opaque_function(Graph *g, Term t);
