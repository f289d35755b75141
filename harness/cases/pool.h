// Checks all the cases of a request on several threads, and reports them in the request's order.
#pragma once

#include "harness/cases/plan.h"

typedef struct {
  unsigned jobs;
  SolverOptions solver; // each thread makes a solver from these
  // Both are called on the caller's thread. The case has its verdict and no functions, and lasts
  // only for the call. `progress` may be NULL; `share` is the part of the work done, from 0 to 1.
  void (*report)(void *context, const Case *item);
  void (*progress)(void *context, uint64_t cases_done, double share);
  void *context;
} PoolOptions;

void pool_check(const Request *request, const PoolOptions *options);
// The same for batches that are planned already. Returns the number of cases.
uint64_t pool_check_batches(const Request *request, Batches batches, const PoolOptions *options);
