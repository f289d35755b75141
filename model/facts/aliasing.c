// Promises that two accesses do not overlap. A scheduler uses them within a block and between two
// calls, and there an overlap is undefined behaviour. Elsewhere a scope may have ended, or memory
// been reused for another type, so an overlap is only a doubt.
#include "model/facts/promises.h"
#include "model/memory/alias.h"
#include "model/memory/object.h"
#include "model/program/facts.h"
#include "model/state/ledger.h"

enum { MAX_PAIRS = 4096, MAX_ACCESSES = 2048 };

typedef enum { MAY_OVERLAP, PERHAPS_APART, APART } Relation;

typedef struct {
  Extent extent;
  Term guard;
  uint32_t stretch; // accesses with the same number have no branch, call or new scope between them
  uint32_t origin;
  bool exact; // it touches all of its extent, as a masked access need not
  const Fact *type, *scopes, *outside, *invariant;
} Touch;

typedef struct {
  Machine *m;
  Origins origins;
  bool *noalias; // by origin
  bool any_noalias;
  LIST(Touch) touches;
  const Function *inherited; // in `after`: the promises that this has too are left out
} Aliasing;

// Within an era, model/memory has already kept types apart.
static Relation by_type(const Fact *a, const Fact *b, bool is_kept_apart) {
  if (!a || !b)
    return MAY_OVERLAP;
  if (!type_is_understood(a) || !type_is_understood(b))
    return strcmp(a->text, b->text) ? PERHAPS_APART : MAY_OVERLAP;
  return !is_kept_apart && types_are_apart(a, b) ? PERHAPS_APART : MAY_OVERLAP;
}

static Relation by_origin(const Aliasing *aliasing, uint32_t own, uint32_t other) {
  if (own == ORIGIN_MIXED && aliasing->any_noalias)
    return PERHAPS_APART;
  if (!aliasing->noalias[own] || own == other)
    return MAY_OVERLAP;
  return other == ORIGIN_MIXED ||
                 (other == ORIGIN_OUTSIDE && !is_confined(&aliasing->origins.all.items[own]))
             ? PERHAPS_APART
             : APART;
}

static Relation stronger(Relation a, Relation b) { return a > b ? a : b; }

static Relation relation_of(const Aliasing *aliasing, const Touch *a, const Touch *b) {
  Relation local = by_type(a->type, b->type,
                           !aliasing->m->calls || !aliasing->m->counterpart ||
                               aliasing->m->counterpart->is_assembly);
  if (a->invariant || b->invariant || scopes_are_apart(a->scopes, b->outside) ||
      scopes_are_apart(b->scopes, a->outside))
    local = APART;
  if (local == APART && (a->stretch != b->stretch || a->guard != b->guard))
    local = PERHAPS_APART;
  return stronger(local, stronger(by_origin(aliasing, a->origin, b->origin),
                                  by_origin(aliasing, b->origin, a->origin)));
}

static Term overlap(Graph *g, Extent a, Extent b) {
  Term some = t_not(g, t_or(g, t_is_zero(g, a.size), t_is_zero(g, b.size)));
  return t_and(g, some,
               t_or(g, t_ult(g, t_sub(g, a.start, b.start), b.size),
                    t_ult(g, t_sub(g, b.start, a.start), a.size)));
}

// Returns whether there was anything to say.
static bool relate(const Aliasing *aliasing, const Touch *a, const Touch *b) {
  Machine *m = aliasing->m;
  Graph *g = m->g;
  if (!a->extent.operand->store && !b->extent.operand->store)
    return false;
  Relation relation = relation_of(aliasing, a, b);
  if (relation == MAY_OVERLAP)
    return false;
  const char *cause = "accesses overlap that are promised not to";
  Term both = t_and(g, a->guard, b->guard);
  bool comparable = a->extent.start && b->extent.start &&
                    term_width(g, a->extent.start) == term_width(g, b->extent.start);
  if (comparable)
    both = t_and(g, both, overlap(g, a->extent, b->extent));
  bool exact = comparable && a->exact && b->exact &&
               a->extent.operand->address_space == b->extent.operand->address_space;
  (relation == APART && exact ? machine_undefined : machine_doubt)(m, both, cause);
  return !term_is_zero(g, both);
}

static bool has_like(const Function *function, const Fact *fact) {
  EACH (other, function->facts)
    if (!strcmp(other->kind, fact->kind) && !strcmp(other->text, fact->text))
      return true;
  return false;
}

// In MIR a fact belongs to one memory operand.
static const Fact *claim(Aliasing *aliasing, const Instruction *instruction, uint32_t index,
                         const char *kind) {
  Machine *m = aliasing->m;
  uint32_t slot = m->function->is_ir ? SLOT_WHOLE : SLOT_PARAMETER + index;
  const Fact *fact = instruction_fact(m->function, instruction, slot, kind);
  if (fact && aliasing->inherited)
    return has_like(aliasing->inherited, fact) ? NULL : fact;
  if (fact)
    take_this_fact(m, fact);
  return fact;
}

static void add_touches(Aliasing *aliasing, const Executed *executed, uint32_t stretch) {
  Machine *m = aliasing->m;
  const Instruction *instruction = executed->instruction;
  for (uint32_t i = 0; i < instruction->memory.count; i++) {
    Extent extent = extent_of(m->g, executed, i);
    uint32_t origin =
        extent.pointer == NO_REGISTER ? ORIGIN_NONE : aliasing->origins.of[extent.pointer];
    bool exact = origin != ORIGIN_NONE && !starts_with(instruction->opcode, "llvm.");
    const Fact *constant = claim(aliasing, instruction, i, "!tbaa.constant");
    const Fact *invariant = claim(aliasing, instruction, i, "!invariant.load");
    // Nothing writes to a pool, wherever it lies.
    bool is_pooled = !extent.operand->store && extent.start && points_into_pool(m, extent.start);
    if ((extent.operand->load || extent.operand->store) && !is_pooled)
      PUSH(m->arena, aliasing->touches,
           {extent, executed->guard, stretch, origin, exact,
            claim(aliasing, instruction, i, "!tbaa"),
            claim(aliasing, instruction, i, "!alias.scope"),
            claim(aliasing, instruction, i, "!noalias"), invariant ? invariant : constant});
  }
}

// What is read only, and through one name only, may be loaded on the other side of a call.
static void doubt_calls(const Aliasing *aliasing, const bool *readonly) {
  EACH (touch, aliasing->touches)
    if (aliasing->m->calls &&
        (touch->invariant || (aliasing->noalias[touch->origin] &&
                              (readonly[touch->origin] || aliasing->m->counterpart == NULL ||
                               aliasing->m->counterpart->is_ir))))
      machine_doubt(aliasing->m, touch->guard, "memory that a call is promised not to change");
}

static void doubt_uses(const Aliasing *aliasing, const Fact *fact, uint32_t origin) {
  Machine *m = aliasing->m;
  const char *cause = arena_printf(m->arena, "the promise %s", fact_name(m->arena, fact));
  bool no_loads = strcmp(fact->kind, "readonly") != 0;
  bool no_stores = strcmp(fact->kind, "writeonly") != 0;
  EACH (touch, aliasing->touches)
    if ((touch->origin == origin || touch->origin == ORIGIN_MIXED) &&
        ((no_loads && touch->extent.operand->load) || (no_stores && touch->extent.operand->store)))
      machine_doubt(m, touch->guard, cause);
}

static void take_arguments(Aliasing *aliasing) {
  Machine *m = aliasing->m;
  bool *readonly = NEW(m->arena, bool, ORIGIN_ARGUMENT + aliasing->origins.all.count);
  EACH (fact, m->function->facts) {
    if (fact->owner != OF_FUNCTION || fact->slot == SLOT_WHOLE || !m->function->is_ir)
      continue;
    uint32_t origin = ORIGIN_ARGUMENT + fact->slot - SLOT_PARAMETER;
    bool of_argument = fact->slot >= SLOT_PARAMETER;
    if (!strcmp(fact->kind, "noalias")) {
      take_this_fact(m, fact);
      if (of_argument)
        aliasing->noalias[origin] = aliasing->any_noalias = true;
    } else if (of_argument &&
               (starts_with(fact->kind, "read") || !strcmp(fact->kind, "writeonly"))) {
      take_this_fact(m, fact);
      readonly[origin] |= !strcmp(fact->kind, "readonly");
      doubt_uses(aliasing, fact, origin);
    }
  }
  doubt_calls(aliasing, readonly);
}

static void relate_all(Aliasing *aliasing) {
  Machine *m = aliasing->m;
  bool any = aliasing->any_noalias;
  EACH (touch, aliasing->touches) {
    any |= touch->type || touch->scopes || touch->invariant;
    if (touch->origin == ORIGIN_NONE && aliasing->any_noalias)
      machine_doubt(m, touch->guard, "an access that may be through a noalias argument");
  }
  // Neighbours come first, since those are what a scheduler swaps.
  uint32_t pairs = 0, count = aliasing->touches.count;
  for (uint32_t distance = 1; any && distance < count; distance++) {
    if (pairs > MAX_PAIRS || (uint64_t)distance * count > MAX_ACCESSES * MAX_ACCESSES / 16) {
      machine_doubt(m, t_bool(m->g, true), "too many promises about aliasing");
      return;
    }
    for (uint32_t i = 0; i + distance < count; i++)
      pairs +=
          relate(aliasing, &aliasing->touches.items[i], &aliasing->touches.items[i + distance]);
  }
}

// MIR has no arguments to tell pointers apart by.
static Aliasing aliasing_of(Machine *m, const Function *inherited) {
  const Function *function = m->function;
  Aliasing aliasing = {m, .inherited = inherited};
  if (function->is_ir)
    aliasing.origins = *origins_in(m);
  else
    aliasing.origins.of = NEW(m->arena, uint32_t, function->registers.count);
  aliasing.noalias = NEW(m->arena, bool, ORIGIN_ARGUMENT + aliasing.origins.all.count);
  for (uint32_t reg = 0; !function->is_ir && reg < function->registers.count; reg++)
    aliasing.origins.of[reg] = ORIGIN_OUTSIDE;
  uint32_t stretch = 0;
  EACH (executed, m->trace) {
    stretch += ends_stretch(executed->instruction);
    add_touches(&aliasing, executed, stretch);
  }
  return aliasing;
}

void aliasing_rely(Machine *before) {
  if (!before->function->facts.count)
    return;
  Aliasing aliasing = aliasing_of(before, NULL);
  take_arguments(&aliasing);
  relate_all(&aliasing);
}

void aliasing_check(const Machine *before, Machine *after) {
  if (before->function->is_ir || !after->function->facts.count)
    return;
  Aliasing aliasing = aliasing_of(after, before->function);
  relate_all(&aliasing);
}
