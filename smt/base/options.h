// The means that a strategy is given.
#pragma once

#include "smt/base/answer.h"

// Answers that are kept between queries and graphs. Threads may share one.
typedef struct Knowledge Knowledge;

// Builds a C program's text into a shared object and returns its dlopen handle, or NULL. The
// harness supplies this, because it owns child processes. Threads may call it at once.
typedef void *NativeBuilder(const char *source, double deadline);

// Gives a script of SMT-LIB to a solver that is no part of lowproof, and returns what it prints.
typedef const char *OutsideSolver(Arena *arena, const char *script, double deadline);

typedef struct {
  Knowledge *knowledge; // may be NULL
  NativeBuilder *build; // NULL: no strategy that compiles C
  unsigned jobs;        // threads that one query may use to run all inputs
  uint64_t seed;
  bool baseline;          // give each query straight to Z3's default solver
  OutsideSolver *auditor; // NULL unless proofs are to be audited
} SolverOptions;

typedef enum {
  EFFORT_GLANCE, // one of many guesses: only short attempts, which count steps and not seconds
  EFFORT_QUICK,  // a side question: no long test and no compiled C
  EFFORT_FULL,
} Effort;

// Whether there is more time than a routine check is given, so that long shots are worth taking.
static inline bool is_patient(double seconds) { return seconds > 30; }

// Decides the goals that a strategy reduces its own to, by the strategies that pose none.
typedef struct {
  Answer (*decide)(void *context, Graph *g, Term goal, Effort effort, double deadline);
  void *context;
} SideSolver;

static inline Answer decide_aside(SideSolver side, Graph *g, Term goal, Effort effort,
                                  double deadline) {
  return side.decide(side.context, g, goal, effort, deadline);
}
