// Finds where a goal computes a given value, in whatever parts and order, and puts a name there.
#pragma once

#include "model/term/build.h"

typedef struct {
  Term value, name; // of one width, at most 128 bits
} Naming;

// What shows two terms of one width to be equal wherever the premise holds.
typedef struct {
  bool (*equal)(void *context, Graph *g, Term differ); // whether `differ` is never 1
  void *context;
  Term premise; // may be 0
} Prover;

// Replaces each outermost term that is a slice of a value, zero-extended, by that slice of its
// name. Running the terms proposes the places, and the prover confirms each. Slices start at a
// multiple of 32 bits, or anywhere if the term is itself a slice.
Term rename_slices(Graph *g, Term root, const Naming *namings, uint32_t count, Prover prover);

// For values that are equal as polynomials.
Prover by_algebra(void);
// For values that a short search shows to be equal. It keeps the pointer.
Prover by_short_search(double *deadline);
