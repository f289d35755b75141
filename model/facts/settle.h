// Accounts for the facts that no meaning took, by the table in model/program/facts.c. Whatever is
// accounted for becomes taken, and harness/check/gate.c passes no case while any other is left.
#pragma once

#include "model/state/machine.h"

// For a `before` that has run: what its promises rule out becomes undefined behaviour, or a doubt
// where the model cannot say that exactly.
void facts_rely(Machine *before);
// For both, before the query is made. Fails a machine that has a fact of an unknown kind. What
// only one side has stays left over, or goes to the `unbacked` of `after`, or if it surely breaks a
// caller or callee makes `after` undefined.
void facts_settle(Machine *before, Machine *after);
// Names a fact of either side that is not accounted for, or returns NULL.
const char *facts_left_over(const Machine *before, const Machine *after);
