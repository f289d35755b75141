// The refinement question for two machines that have run, as a list of obligations:
//
//   for all inputs and choices of `after` where `assumed` holds, some choices of `before`
//   make an excuse hold, or meet every obligation.
//
// Everything lives in the graph's arena.
#pragma once

#include "model/memory/memory.h"

// One element of an output. It is met if the guard is false, `expected` is poison, or `actual` is
// the same and not poison. A rule is one that is met only by a false guard.
typedef struct {
  const char *name;
  Term guard;
  Element expected, actual;
  uint32_t output; // the elements of one output have the same number and are listed lowest first
  uint32_t reg;    // the register of `before` that it came from, or NO_REGISTER
  Term address;    // of a byte of memory; else 0
  bool is_rule;
  bool is_undefined; // a rule against undefined behaviour
  bool is_implied;   // by an earlier obligation
} Obligation;

// A value of `before`, and one of `after` that is likely to be equal to it.
typedef struct {
  Term before, after;
} Hint;

typedef struct {
  Graph *g;
  LIST(Obligation) obligations;
  Terms assumed;   // the first is what holds of all real inputs
  Term unfinished; // the excuse that a loop of `before` was cut short
  Caveats excuses; // undefined behaviour in `before`
  Caveats doubts;  // where a counterexample cannot be trusted
  LIST(Hint) hints, branches;
  struct Leeway *leeway; // see leeway.h; may be NULL
  bool poison_is_real;   // in `after`
  bool has_effects;      // something other than a value is observable
  bool approximate;      // `before` allows an unspecified error
  const char *failure;   // why the question cannot be put, or NULL
  uint32_t outputs;
} Query;

// `after` may be `before` itself, to list its outputs. Paths on which a loop was left unfinished do
// not count.
Query *query_of(Machine *before, Machine *after);

// Adds the elements of `expected` as one output. The two values have the same width.
void query_add_output(Query *q, Obligation common, Value expected, Value actual);
void query_add_rule(Query *q, const char *name, Term broken, bool is_undefined);

// Whether the obligation is not met.
Term obligation_fails(const Query *q, const Obligation *obligation);

// Where the guard holds, what the observer sees in `actual` must refine `expected`.
void query_compare_memory(Query *q, Machine *before, Machine *after, Term guard,
                          const Memory *expected, const Memory *actual, Sight sight);
void query_compare_volatile(Query *q, const Machine *after, const Event *access);
// `after` may touch only the memory that `before` allows.
void query_bound_accesses(Query *q, Machine *before, Machine *after);
