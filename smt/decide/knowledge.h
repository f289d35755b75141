// The store behind Knowledge: what was found out about a goal, whichever graph it came from.
#pragma once

#include "smt/base/options.h"

// SHA-256 of a goal's structure. It is the same for goals that differ only in the names of their
// leaves and free functions, which all range freely in a query, or in bits that they do not read.
typedef struct {
  uint8_t bytes[32];
} GoalKey;

GoalKey goal_key(const Graph *g, Term goal);

typedef struct {
  bool impossible; // otherwise an attempt gave no answer
  char method[64];
  Effort effort;   // of that attempt
  double seconds;  // that it was allowed
  uint64_t tested; // inputs that it ran
} Fact;

// Both accept NULL, which knows nothing.
bool knowledge_find(Knowledge *knowledge, const GoalKey *key, Fact *fact);
void knowledge_add(Knowledge *knowledge, const GoalKey *key, const Fact *fact);

// Waits while another thread works on the same goal, since its answer will serve this one too, but
// not past the deadline. Returns whether this thread now has the goal and must release it.
bool knowledge_claim(Knowledge *knowledge, const GoalKey *key, double deadline);
void knowledge_release(Knowledge *knowledge, const GoalKey *key);
