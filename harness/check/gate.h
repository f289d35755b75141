// The one place that issues `proved` and `unchanged`.
#pragma once

#include "harness/check/result.h"
#include "model/state/machine.h"
#include "smt/decide/decide.h"

// For two machines whose behaviours were shown to refine, after facts_settle(): `proof` with the
// verdict `proved`, or `unsupported` while a fact is left over.
Result gate_proof(Solver *solver, double deadline, const Machine *before, const Machine *after,
                  Result proof);
// Sets `*result` to `unchanged` if the two are the same program with the same facts.
bool gate_unchanged(const Function *before, const Function *after, Result *result);
