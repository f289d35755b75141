// Checks one case: does `after` refine `before`?
#pragma once

#include "harness/check/result.h"
#include "model/program/program.h"
#include "smt/decide/decide.h"

enum { DEFAULT_TIMEOUT = 20 };

typedef struct {
  const char *triple, *cpu, *features; // each may be NULL; an architecture will do as the triple
  Strings flags;    // all that the compiler was given, each as -name or -name=value
  unsigned release; // the major version of that compiler, or 0
  bool strict_poison;
  bool undef_arguments;   // the IR is not on its way to a machine, whose registers hold no undef
  bool loose_floats;      // a compiler flag, such as -fp-contract=fast, allows other float results
  bool fuses_floats;      // and it lets any multiplication fuse with an addition
  bool raw;               // build terms without rewriting, for the baseline
  double timeout;         // seconds
  FILE *smt2;             // if set, receives the case's query
  uint32_t float_algebra; // check_case() sets this for one attempt at a proof
  bool promises_hold;     // check_case() has shown that, and asks again about the same two
  Allowance *allowance;   // check_case() sets this for itself
} CheckOptions;

Result check_case(Arena *arena, Solver *solver, const Function *before, const Function *after,
                  const CheckOptions *options);

// Runs `before`, and `after` unless it is NULL, on the given inputs, choices, memory and function
// points. What is not given is zero. The outputs are `expected` and `actual`. Returns NULL if it
// cannot, and then `*failure` is an unsupported verdict or an error, with the reason.
Counterexample *check_run(Arena *arena, const Function *before, const Function *after,
                          const CheckOptions *options, Bindings settings, Result *failure);

// A case as one term, for searches that run it many times.
typedef struct {
  Graph *graph;
  Term mismatch; // 1 on candidates for a counterexample; it has no choices of `before`
  struct Subject *internal;
} Difference;

// Returns NULL if the case has no such term, and then `*failure` is its verdict.
Difference *check_difference(Arena *arena, const Function *before, const Function *after,
                             const CheckOptions *options, Result *failure);
// Refuted if the candidate is a real counterexample, else tested. Uses the difference's arena.
Result check_candidate(Difference *difference, Solver *solver, const Witness *candidate);
