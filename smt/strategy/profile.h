// What a goal is made of, as far as the choice of a strategy depends on it.
#pragma once

#include "model/term/term.h"

typedef struct {
  uint32_t terms;
  uint32_t sums;
  bool has_floats, has_products, has_divisions, has_costly, has_estimates;
  // Adders in the arrays that multiply or divide by a variable. SAT solvers see through few.
  uint64_t array_cells;
  uint64_t plain_cells; // of the whole circuit, if nothing is made of constants or known bits
} Profile;

Profile profile_of(const Graph *g, Term goal);

// Whether the operation's circuit is large enough to be worth hiding from a SAT solver.
bool is_costly(const Graph *g, Node node);
static inline bool is_division(CoreOp op) { return op >= T_UDIV && op <= T_SREM; }
