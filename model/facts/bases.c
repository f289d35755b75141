// A memory operand of MIR says which object it accesses, and at what offset, and schedulers believe
// that. The address of the object is what the accesses of `before` make it, or that of a slot.
#include "model/facts/promises.h"
#include "model/memory/address.h"
#include "model/state/ledger.h"

typedef struct {
  const Fact *fact;
  Term guard, base; // the base is 0 if the access has no address
} Anchor;
typedef LIST(Anchor) Anchors;

static Anchors take_anchors(Machine *m) {
  Anchors anchors = {0};
  EACH (executed, m->trace) {
    FactRange range = executed->instruction->facts;
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
      const Fact *fact = &m->function->facts.items[i];
      if (strcmp(fact->kind, "base") != 0)
        continue;
      take_this_fact(m, fact);
      Term start = extent_of(m->g, executed, fact->slot - SLOT_PARAMETER).start;
      PUSH(m->arena, anchors,
           {fact, executed->guard, start ? t_add_const(m->g, start, -(int64_t)fact->number) : 0});
    }
  }
  return anchors;
}

static void add_slots(const Machine *m, Anchors *anchors) {
  EACH (executed, m->trace) {
    const Instruction *instruction = executed->instruction;
    if (instruction->defs.count != 1 || instruction->uses.count != 1 ||
        instruction->uses.items->kind != OPERAND_STACK)
      continue;
    Fact *fact = NEW(m->arena, Fact, 1);
    fact->text = stack_object_label(m->arena, m->function, instruction->uses.items->index);
    PUSH(m->arena, *anchors, {fact, t_bool(m->g, true), executed->results->at[0].bits});
  }
}

// Most have a twin, which is found without building any term. A pointer may have been widened.
static Term is_anchored(Graph *g, Anchor own, Anchors known, bool *is_named) {
  enum { MAX_COMPARISONS = 64 };
  EACH (other, known)
    if (other->base == own.base && (own.base || other->fact->number == own.fact->number) &&
        (other->guard == own.guard || term_is_ones(g, other->guard)) &&
        !strcmp(other->fact->text, own.fact->text))
      return t_bool(g, true);
  Term any = t_bool(g, false);
  uint32_t comparisons = 0;
  EACH (other, known) {
    if (!other->base || !own.base || strcmp(other->fact->text, own.fact->text) != 0)
      continue;
    *is_named = comparisons++ < MAX_COMPARISONS;
    if (!*is_named)
      break;
    Term base = t_zext(g, own.base, term_width(g, other->base));
    any = t_or(g, any, t_and(g, other->guard, t_eq(g, base, other->base)));
  }
  return any;
}

// The fact's number is the alignment, a power of two, plus the offset from such an address.
Caveats bases_misaligned(Machine *m) {
  Graph *g = m->g;
  Caveats caveats = {0};
  EACH (executed, m->trace) {
    FactRange range = executed->instruction->facts;
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
      const Fact *fact = &m->function->facts.items[i];
      Term start = strcmp(fact->kind, "base-alignment") != 0
                       ? 0
                       : extent_of(g, executed, fact->slot - SLOT_PARAMETER).start;
      if (!start)
        continue;
      take_this_fact(m, fact);
      uint64_t align = UINT64_C(1) << (63 - __builtin_clzll(fact->number));
      Term base = t_add_const(g, start, -(int64_t)(fact->number - align));
      PUSH(m->arena, caveats,
           {t_and(g, executed->guard, is_misaligned(g, base, align)),
            "a base that is less aligned than its access says"});
    }
  }
  return caveats;
}

void bases_compare(Machine *before, Machine *after) {
  Graph *g = after->g;
  Caveats misaligned = bases_misaligned(after);
  EACH (caveat, misaligned)
    PUSH(after->arena, after->unbacked, *caveat);
  Anchors known = take_anchors(before), own = take_anchors(after);
  if (own.count)
    add_slots(after, &known);
  EACH (anchor, own) {
    bool is_named = false;
    Term wrong = t_and(g, anchor->guard, t_not(g, is_anchored(g, *anchor, known, &is_named)));
    if (term_is_zero(g, wrong))
      continue;
    const char *cause = arena_printf(after->arena, "an access that is not at %s + %lld, as it says",
                                     anchor->fact->text, (long long)anchor->fact->number);
    if (is_named)
      machine_undefined(after, wrong, cause);
    else
      PUSH(after->arena, after->unbacked, {wrong, cause});
  }
}
