// The ledger of facts. A meaning reads a fact only by taking it, and so vouches that the model now
// has all that the fact says. A fact that nobody took is left over, and harness/check/gate.c passes
// no case until the table in model/program/facts.c has accounted for each of those.
#pragma once

#include "model/state/machine.h"

// A fact of the instruction being run, or NULL.
const Fact *take_fact(Machine *m, uint32_t slot, const char *kind);
// A fact of the function itself, of a global or of the module, or NULL. `symbol` is for OF_GLOBAL.
// This looks at every fact, so call it once for a run, or walk the facts and use take_this_fact().
const Fact *take_outer_fact(Machine *m, FactOwner owner, const char *symbol, uint32_t slot,
                            const char *kind);
void take_this_fact(Machine *m, const Fact *fact);
static inline bool fact_is_taken(const Machine *m, const Fact *fact) {
  return m->taken[fact - m->function->facts.items];
}
