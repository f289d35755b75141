// Decides by running a term: on all of its inputs where few bits matter, or else on very many.
// Small jobs run in the evaluator; larger ones are compiled through SolverOptions.build and spread
// over SolverOptions.jobs threads. Witnesses and bits live in the graph's arena.
#pragma once

#include "smt/base/options.h"

enum { EXHAUST_MAX_BITS = 36 };

// How many input bits the terms depend on: unused bits of a leaf do not count. An application of a
// free function counts as an input of its own, and its argument does not count.
uint32_t exhaust_bits(const Graph *g, const Term *roots, uint32_t count);

// A rough forecast of the seconds that running all inputs of the terms takes, compiling included.
// Infinite if it cannot be done with these options.
double exhaust_seconds(const Graph *g, const Term *roots, uint32_t count,
                       const SolverOptions *options);

// Runs the goal on all inputs. The method is "exhaustive". UNDECIDED if there are too many bits, a
// compiler is needed and missing, or the deadline comes first or clearly will; `tested` then counts
// the inputs that were run. A witness is confirmed by the evaluator.
Answer exhaust(Graph *g, Term goal, const SolverOptions *options, double deadline);

typedef struct {
  bool complete; // all inputs were run; otherwise the rest means nothing
  bool empty;    // the guard is never 1
  Bits minimum, maximum;
} Extremes;

// The least and greatest value of a term of up to 128 bits, over all inputs on which `guard` is 1.
// Around free functions the range may be wider than the true one, and is never narrower.
Extremes exhaust_extremes(Graph *g, Term value, bool is_signed, Term guard,
                          const SolverOptions *options, double deadline);

// Runs the goal on about `runs` inputs aimed at boundaries, until the deadline. The method is
// "test", and the answer is POSSIBLE with a confirmed witness, or UNDECIDED with the count.
Answer exhaust_sample(Graph *g, Term goal, uint64_t runs, const SolverOptions *options,
                      double deadline);
