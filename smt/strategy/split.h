// Case splits on a few input bits. With steering bits fixed, the rewriter turns variable shifts
// into slices and variable addresses into offsets. With signs fixed, magnitudes are linear.
#pragma once

#include "smt/base/answer.h"

typedef enum { ON_STEERING_BITS, ON_SIGN_BITS } SplitKind;

typedef Answer CaseSolver(void *context, Term goal);

// Gives each case to `solve`, and returns the first answer that is not IMPOSSIBLE, or else the last
// one that took more than rewriting. UNDECIDED if the goal has no such bits, or too many.
Answer split_cases(Graph *g, Term goal, SplitKind kind, CaseSolver *solve, void *context);
