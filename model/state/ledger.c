#include "model/state/ledger.h"

void take_this_fact(Machine *m, const Fact *fact) {
  m->taken[fact - m->function->facts.items] = true;
}

const Fact *take_fact(Machine *m, uint32_t slot, const char *kind) {
  FactRange range = m->instruction ? m->instruction->facts : (FactRange){0};
  for (uint32_t i = range.first; i < range.first + range.count; i++) {
    const Fact *fact = &m->function->facts.items[i];
    if (fact->slot == slot && !strcmp(fact->kind, kind)) {
      take_this_fact(m, fact);
      return fact;
    }
  }
  return NULL;
}

const Fact *take_outer_fact(Machine *m, FactOwner owner, const char *symbol, uint32_t slot,
                            const char *kind) {
  EACH (fact, m->function->facts)
    if (fact->owner == owner && fact->slot == slot && !strcmp(fact->kind, kind) &&
        (owner != OF_GLOBAL || !strcmp(fact->symbol, symbol))) {
      take_this_fact(m, fact);
      return fact;
    }
  return NULL;
}
