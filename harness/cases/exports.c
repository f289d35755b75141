// The data that a module of IR gives to others. What a function reaches is checked with that
// function, and the rest here.
#include "harness/cases/loader.h"

#include "harness/read/outline.h"
#include "model/program/facts.h"

static bool is_reached(const Module *module, const char *name) {
  EACH (function, module->functions)
    if (function_global(function, name))
      return true;
  return false;
}

// A global that other modules cannot name counts through the contents that name it.
static const Fact *unmatched_fact(Arena *arena, const Module *before, const Function *own,
                                  const Function *other) {
  bool is_after = own != before->outline->exports;
  OuterFacts facts = outer_facts(arena, own), others = outer_facts(arena, other);
  EACH (item, facts) {
    const Fact *fact = *item, *twin = outer_twin(others, fact);
    bool counts = fact_kind(fact->kind).class != FACT_PROMISE ||
                  (is_after && !strcmp(fact->kind, "constant"));
    if (!counts || (twin && fact_allows(is_after ? twin : fact, is_after ? fact : twin)))
      continue;
    if (!function_global(other, fact->symbol) ? !function_global(own, fact->symbol)->is_internal
                                              : !is_reached(before, fact->symbol))
      return fact;
  }
  return NULL;
}

void loader_compare_exports(Loader *loader, const Module *before, const Module *after) {
  const Function *old = before && before->outline ? before->outline->exports : NULL;
  const Function *new = after && after->outline ? after->outline->exports : NULL;
  if (!old || !new || loader->batch->only)
    return;
  Arena *arena = loader->arena;
  const Fact *gained = unmatched_fact(arena, before, new, old);
  const Fact *fact = gained ?: unmatched_fact(arena, before, old, new);
  const char *reason = old->unsupported ?: new->unsupported;
  if (fact && !reason)
    reason =
        arena_printf(arena, "only %s has %s", gained ? "after" : "before", fact_name(arena, fact));
  if (reason)
    case_settle(loader_add(loader, "", 0), VERDICT_UNSUPPORTED, reason);
}
