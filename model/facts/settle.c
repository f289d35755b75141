// The facts of functions, globals and modules. Those of instructions are in promises.c.
#include "model/facts/settle.h"

#include "model/exec/flow.h"
#include "model/facts/promises.h"
#include "model/ops/floats.h"
#include "model/program/facts.h"
#include "model/state/ledger.h"

// Machine code and MIR do not restate the interface of the IR that they come from.
static bool is_lowered(const Machine *before, const Machine *after) {
  return before->function->is_ir && !after->function->is_ir;
}

static void refuse_unknown(Machine *m, bool must_be_taken) {
  EACH (fact, m->function->facts) {
    if (fact_is_taken(m, fact) || fact_is_idle(fact))
      continue;
    FactKind kind = fact_kind(fact->kind);
    bool needs_meaning = must_be_taken && kind.class == FACT_INTERFACE;
    if (needs_meaning && kind.traits & (TRAIT_PASSING | TRAIT_CARRIED))
      take_this_fact(m, fact);
    else if (needs_meaning || kind.class == FACT_UNKNOWN)
      machine_fail(m, "%s", fact_name(m->arena, fact));
  }
}

// The model has no unwinding and no floating-point environment. Whatever else is called could
// change that environment or look at it.
static void refuse_unmodelled(Machine *m, bool lowered) {
  EACH (fact, m->function->facts) {
    bool invokes = !strcmp(fact->kind, "invoke"), constrained = !strcmp(fact->kind, "constrained");
    if (invokes && !lowered)
      machine_fail(m, "invoke");
    else if (constrained && m->calls)
      machine_fail(m, "constrained operations beside a call");
    else if (invokes || constrained)
      machine_assume(m, invokes ? "no invoke unwinds" : default_environment);
  }
}

// Later passes go by the list of successors. LLVM's tests are careless with it, so only a fault
// that `after` brings in counts.
static bool branches_astray(const Function *function) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      uint32_t count = instruction->uses.count;
      if (!starts_with(instruction->opcode, "G_BR") || !count ||
          instruction->uses.items[count - 1].kind != OPERAND_BLOCK)
        continue;
      bool listed = false;
      EACH (successor, block->successors)
        listed |= *successor == instruction->uses.items[count - 1].index;
      if (!listed)
        return true;
    }
  return false;
}

static bool is_quiet(const Machine *m) {
  EACH (event, m->events)
    if (event->stream == STREAM_EFFECTS)
      return false;
  return !flow_of(m->arena, m->function).loops.count;
}

static bool touches_memory(const Function *function) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (instruction->memory.count || starts_with(instruction->opcode, "llvm."))
        return true;
  return false;
}

// Whether a promise that only `after` makes about itself is plainly kept.
static bool is_proved(const Machine *after, const Fact *fact) {
  FactKind kind = fact_kind(fact->kind);
  if (kind.traits & TRAIT_INEXACT)
    return after->setting->loose_floats;
  if (fact->owner != OF_FUNCTION || fact->slot != SLOT_WHOLE)
    return false;
  bool of_memory = !strcmp(fact->kind, "memory") && !touches_memory(after->function);
  return (of_memory || kind.traits & TRAIT_QUIET) && is_quiet(after);
}

typedef struct {
  Machine *m;
  OuterFacts facts;
} Side;

static void settle_side(Side own, Side other, Machine *after, bool is_internal) {
  bool is_after = own.m == after;
  EACH (item, own.facts) {
    const Fact *fact = *item, *twin = outer_twin(other.facts, fact);
    FactKind kind = fact_kind(fact->kind);
    if (fact_is_taken(own.m, fact) || kind.class == FACT_UNKNOWN)
      continue;
    bool is_alone = fact->owner == OF_GLOBAL && !function_global(other.m->function, fact->symbol);
    bool agrees = twin ? fact_allows(is_after ? twin : fact, is_after ? fact : twin)
                       : is_alone || kind.traits & TRAIT_OPTIONAL;
    if (agrees || (kind.class == FACT_PROMISE && (!is_after || is_proved(after, fact))))
      take_this_fact(own.m, fact);
    else if (!is_internal && fact->owner == OF_FUNCTION && fact_breaks_passing(fact, is_after))
      machine_undefined(after, t_bool(after->g, true),
                        arena_printf(after->arena, "another interface: only %s has %s",
                                     is_after ? "after" : "before", fact_name(after->arena, fact)));
  }
}

void facts_settle(Machine *before, Machine *after) {
  refuse_unknown(before, is_lowered(before, after));
  refuse_unknown(after, false);
  refuse_unmodelled(before, is_lowered(before, after));
  refuse_unmodelled(after, false);
  if (branches_astray(after->function) && !branches_astray(before->function))
    machine_fail(after, "a branch to a block that is not listed as a successor");
  const char *loss = is_lowered(before, after) ? NULL : safeguard_lost(before, after);
  if (loss)
    PUSH(after->arena, after->unbacked, {t_bool(after->g, true), loss});
  if (before->failure || after->failure)
    return;
  Term path = after->path;
  after->path = t_bool(after->g, true);
  Side old = {before, outer_facts(before->arena, before->function)};
  Side new = {after, outer_facts(after->arena, after->function)};
  // The callers of such a function may have changed along with it.
  const Fact *linkage = outer_twin(old.facts, &(Fact){.owner = OF_FUNCTION, .kind = "linkage"});
  bool is_internal =
      linkage && (!strcmp(linkage->text, "internal") || !strcmp(linkage->text, "private"));
  settle_side(old, new, after, is_internal);
  settle_side(new, old, after, is_internal);
  promises_compare(before, after);
  after->path = path;
}

static const char *left_over(const Machine *m, const char *side) {
  EACH (fact, m->function->facts)
    if (!fact_is_taken(m, fact) && !fact_is_idle(fact))
      return arena_printf(m->arena, "only %s has %s", side, fact_name(m->arena, fact));
  return NULL;
}

const char *facts_left_over(const Machine *before, const Machine *after) {
  const char *gained = left_over(after, "after");
  return gained ? gained : left_over(before, "before");
}
