// Proofs about divisions that differ in width or signedness, or that are multiplied back.
#pragma once

#include "model/term/term.h"

// A goal that can be 1 if `goal` can. All its divisions are one free function of two magnitudes,
// with the bounds that a quotient and a remainder have.
Term relate_divisions(Graph *g, Term goal);
