// A few concrete runs of a whole graph, from which to guess which terms are equal. The inputs are
// small and positive, so that what holds unless something overflows is seen to hold. Nothing is
// proved by them.
#pragma once

#include "model/term/build.h"

typedef struct Samples Samples;

// Lives in the graph's arena, and follows the graph as it grows.
Samples *samples_new(Graph *g);
bool samples_agree(Samples *samples, Term a, Term b);
// In further runs too, in which the inputs are often zero or equal, so that rare branches are
// taken.
bool samples_always_agree(Samples *samples, Term a, Term b);
// Alike for terms that always agree.
uint64_t samples_hash(Samples *samples, Term t);
// A bit for each run in which the truth value holds.
uint32_t samples_holding(Samples *samples, Term t);
// The constant that the term is in every run, or 0.
Term samples_constant(Samples *samples, Term t);
