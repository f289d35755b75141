// A fact on an instruction of one side is matched by the same fact on the other, if both are about
// the same thing whenever the first runs: the same call, bytes, loop or value. The gate has the
// solver decide that.
#include "model/facts/promises.h"

#include "model/exec/flow.h"
#include "model/memory/object.h"
#include "model/ops/floats.h"
#include "model/ops/ops.h"
#include "model/program/facts.h"
#include "model/state/ledger.h"

enum { MAX_COMPARISONS = 1 << 16, MAX_LISTED_BYTES = 64 };

typedef struct {
  Graph *g;
  Machine *own, *other, *after;
  Flow own_flow, other_flow;
  uint32_t comparisons;
} Comparison;

static Term and_equal(Graph *g, Term so_far, Term a, Term b) {
  return term_width(g, a) == term_width(g, b) ? t_and(g, so_far, t_eq(g, a, b)) : t_bool(g, false);
}

static Term values_equal(Graph *g, const Value *a, const Value *b, uint32_t count) {
  Term equal = t_bool(g, true);
  for (uint32_t i = 0; i < count; i++)
    if (a[i].count && b[i].count)
      equal = and_equal(g, equal, value_whole(g, a[i]).bits, value_whole(g, b[i]).bits);
  return equal;
}

Extent extent_of(Graph *g, const Executed *executed, uint32_t index) {
  const Instruction *instruction = executed->instruction;
  Extent extent = {.pointer = NO_REGISTER, .operand = &instruction->memory.items[index]};
  bool stores_first = strstr(instruction->opcode, "STORE") ||
                      (starts_with(instruction->opcode, "llvm.masked.") && extent.operand->store);
  uint32_t at = stores_first ? 1 : index;
  const Value *pointer = executed->in && at < instruction->uses.count ? &executed->in[at] : NULL;
  if (pointer && pointer->type.pointer && instruction->uses.items[at].kind == OPERAND_VIRTUAL)
    extent.pointer = instruction->uses.items[at].index;
  if (!pointer || !pointer->type.pointer || pointer->count != 1 || pointer->type.bits > 64)
    return extent;
  uint32_t bits = type_size(extent.operand->type);
  if (bits)
    extent.size = t_const(g, pointer->type.bits, (bits + 7) / 8);
  else if (starts_with(instruction->opcode, "G_MEM") && executed->in[2].count)
    extent.size = t_zext(g, executed->in[2].at[0].bits, pointer->type.bits);
  // With pre-indexing, which its last operand says, the access is at the pointer that it gives.
  if (starts_with(instruction->opcode, "G_INDEXED") &&
      instruction->uses.items[instruction->uses.count - 1].immediate)
    pointer = &executed->results[instruction->defs.count - 1];
  extent.start = extent.size ? pointer->at[0].bits : 0;
  return extent;
}

// An execution on the other side with a fact that would do.
typedef struct {
  const Executed *executed;
  const Fact *fact;
} Backing;
typedef LIST(Backing) Backings;

static uint32_t memory_index(const Fact *fact) {
  return fact->slot >= SLOT_PARAMETER ? fact->slot - SLOT_PARAMETER : 0;
}

static Extent extent_for(Graph *g, const Executed *executed, const Fact *fact) {
  return memory_index(fact) < executed->instruction->memory.count
             ? extent_of(g, executed, memory_index(fact))
             : (Extent){.start = 0};
}

// A load may be widened to the end of its aligned block.
static Term holds_byte(Graph *g, Extent extent, Term address) {
  uint32_t width = term_width(g, extent.start);
  Term last = t_add_const(g, extent.size, -1);
  if (!extent.operand->store && extent.operand->align > 1)
    last = t_or(g, last, t_const(g, width, extent.operand->align - 1));
  return t_ule(g, t_sub(g, t_zext(g, address, width), extent.start), last);
}

// Accesses may be split and merged, so each byte is looked for by itself.
static Term bytes_backed(Comparison *c, Extent own, uint64_t size, Backings backings) {
  Graph *g = c->g;
  Term all = t_bool(g, true);
  for (uint64_t i = 0; i < size; i++) {
    Term any = t_bool(g, false), address = t_add_const(g, own.start, (int64_t)i);
    EACH (backing, backings) {
      Extent other = extent_for(g, backing->executed, backing->fact);
      if (other.start && !term_is_ones(g, any) && c->comparisons++ < MAX_COMPARISONS)
        any = t_or(g, any, t_and(g, backing->executed->guard, holds_byte(g, other, address)));
    }
    all = t_and(g, all, any);
  }
  return all;
}

static int64_t loop_number(const Machine *m, Flow flow, const Instruction *instruction) {
  for (uint32_t i = 0; i < m->function->blocks.count; i++) {
    const Block *block = &m->function->blocks.items[i];
    EACH (member, block->instructions)
      if (member == instruction && flow.loop_of && flow.loop_of[i])
        return flow.loop_of[i] - flow.loops.items;
  }
  return -1;
}

static Term same_subject(Comparison *c, const Executed *own, const Fact *fact, Backing backing) {
  Graph *g = c->g;
  const Executed *other = backing.executed;
  const Instruction *a = own->instruction, *b = other->instruction;
  if (!own->in || !other->in)
    return t_bool(g, false);
  if (a->signature || b->signature)
    return and_equal(g, t_bool(g, a->signature && b->signature && fact->slot == backing.fact->slot),
                     own->position, other->position);
  Extent mine = extent_for(g, own, fact), theirs = extent_for(g, other, backing.fact);
  if (mine.start && theirs.start)
    return and_equal(g, and_equal(g, t_bool(g, true), mine.start, theirs.start), mine.size,
                     theirs.size);
  if (strcmp(a->opcode, b->opcode) != 0 || a->uses.count != b->uses.count ||
      fact->slot != backing.fact->slot)
    return t_bool(g, false);
  return values_equal(g, own->in, other->in, a->uses.count);
}

static Backings backings_of(const Comparison *c, const Fact *fact) {
  Backings backings = {0};
  bool is_after = c->own == c->after;
  EACH (executed, c->other->trace)
    for (uint32_t i = 0; i < executed->instruction->facts.count; i++) {
      const Fact *other = &c->other->function->facts.items[executed->instruction->facts.first + i];
      if (!strcmp(other->kind, fact->kind) &&
          fact_allows(is_after ? other : fact, is_after ? fact : other))
        PUSH(c->g->arena, backings, {executed, other});
    }
  return backings;
}

static bool loop_is_backed(Comparison *c, const Executed *own, const Fact *fact,
                           Backings backings) {
  EACH (outer, c->other->function->facts)
    if (outer->owner == OF_FUNCTION && !strcmp(fact->kind, "!llvm.loop.mustprogress") &&
        (!strcmp(outer->kind, "mustprogress") || !strcmp(outer->kind, "willreturn")))
      return true;
  int64_t number = loop_number(c->own, c->own_flow, own->instruction);
  EACH (backing, backings)
    if (loop_number(c->other, c->other_flow, backing->executed->instruction) == number)
      return true;
  return number < 0;
}

// Most executions have a twin, which is found without building any term.
static bool has_twin(Graph *g, const Executed *own, const Fact *fact, Backings backings) {
  Extent mine = extent_for(g, own, fact);
  EACH (backing, backings) {
    const Executed *other = backing->executed;
    if (other->guard != own->guard || other->position != own->position)
      continue;
    Extent theirs = extent_for(g, other, backing->fact);
    if (mine.start ? mine.start == theirs.start && mine.size == theirs.size
                   : own->instruction->signature && other->instruction->signature &&
                         fact->slot == backing->fact->slot)
      return true;
  }
  return false;
}

// A kernel's argument, once it is loaded, keeps what was promised of it.
static bool is_of_argument(const Comparison *c, const Executed *own, const Fact *fact) {
  EACH (other, c->other->function->facts)
    if (other->owner == OF_FUNCTION && other->slot >= SLOT_PARAMETER &&
        !strcmp(other->kind, fact->kind + 1) && fact_allows(other, fact) &&
        own->results->at[0].bits == c->other->inputs.items[other->slot - SLOT_PARAMETER].bits)
      return true;
  return false;
}

static bool reads_pool(Machine *m, const Executed *own) {
  Extent extent = extent_of(m->g, own, 0);
  Terms cone = extent.start ? term_cone(m->g, m->arena, &extent.start, 1) : (Terms){0};
  for (uint32_t i = 0; i < m->function->pool.count && cone.count; i++) {
    Term address = pool_address(m, i, term_width(m->g, extent.start));
    EACH (t, cone)
      if (*t == address)
        return true;
  }
  return false;
}

// Whether a promise of `after` holds though `before` does not make it there.
static bool is_evident(const Comparison *c, const Executed *own, const Fact *fact) {
  const Instruction *instruction = own->instruction;
  const Target *target = c->own->setting->target;
  if (c->own != c->after || instruction->signature)
    return false;
  if (!c->own->function->is_ir)
    return !strcmp(fact->kind, "!invariant.load") && reads_pool(c->own, own);
  if (!strcmp(fact->kind, "!invariant.load") && instruction->memory.count == 1) {
    uint32_t space = instruction->memory.items[0].address_space;
    return target && space < 32 && target->constant_spaces >> space & 1;
  }
  return starts_with(fact->kind, "!dereferenceable") && instruction->defs.count == 1 &&
         !c->own->calls && is_of_argument(c, own, fact);
}

static Term is_backed(Comparison *c, const Executed *own, const Fact *fact) {
  Graph *g = c->g;
  Backings backings = backings_of(c, fact);
  if (starts_with(fact->kind, "!llvm.loop."))
    return t_bool(g, loop_is_backed(c, own, fact, backings));
  if (is_evident(c, own, fact) || has_twin(g, own, fact, backings))
    return t_bool(g, true);
  Extent extent = extent_for(g, own, fact);
  uint64_t size;
  if (extent.start && term_as_u64(g, extent.size, &size) && size <= MAX_LISTED_BYTES)
    return bytes_backed(c, extent, size, backings);
  Term any = t_bool(g, false);
  EACH (backing, backings)
    if (c->comparisons++ < MAX_COMPARISONS)
      any = t_or(g, any, t_and(g, backing->executed->guard, same_subject(c, own, fact, *backing)));
  return any;
}

static void forbid(Machine *after, Term condition, const char *side, const char *name,
                   bool refutes) {
  if (term_is_zero(after->g, condition))
    return;
  const char *cause = arena_printf(after->arena, "only %s has %s there", side, name);
  if (refutes)
    machine_undefined(after, condition, cause);
  else
    PUSH(after->arena, after->unbacked, {condition, cause});
}

// A callee in another module cannot have changed along with the call.
static bool breaks_callee(const Machine *m, const Instruction *call, const Fact *fact) {
  return call->signature && !instruction_fact(m->function, call, SLOT_WHOLE, "body") &&
         fact_breaks_passing(fact, m->side == ROLE_AFTER);
}

static void compare_side(Machine *own, Machine *other, Machine *after) {
  Graph *g = own->g;
  const Function *function = own->function;
  Comparison c = {g, own, other, after, .comparisons = 0};
  EACH (executed, own->trace) {
    for (uint32_t i = 0; i < executed->instruction->facts.count; i++) {
      const Fact *fact = &function->facts.items[executed->instruction->facts.first + i];
      if (fact_is_taken(own, fact) || fact_is_idle(fact) ||
          (own != after && fact_kind(fact->kind).class == FACT_PROMISE))
        continue;
      if (!c.own_flow.loop_of && starts_with(fact->kind, "!llvm.loop.")) {
        c.own_flow = flow_of(own->arena, function);
        c.other_flow = flow_of(own->arena, other->function);
      }
      forbid(after, t_and(g, executed->guard, t_not(g, is_backed(&c, executed, fact))),
             own == after ? "after" : "before", fact_name(own->arena, fact),
             breaks_callee(own, executed->instruction, fact));
    }
  }
  EACH (fact, function->facts)
    if (fact->owner == OF_INSTRUCTION && fact_kind(fact->kind).class != FACT_UNKNOWN)
      take_this_fact(own, fact);
}

static uint32_t inexact_flags(const Machine *m, const Instruction *instruction) {
  uint32_t flags = instruction->flags & FLAGS_INEXACT;
  if (instruction->signature && instruction->defs.count)
    return flags;
  const Operation *operation =
      flags ? operation_find(instruction->opcode, m->setting->target) : NULL;
  return operation && instruction->defs.count ? flags & operation->flags : 0;
}

// Whether `before` computes this number too, with the flag. In MIR one operation is expanded into
// others that keep its flags, so there it is enough that `before` does not compute it without.
static Term flag_is_backed(Machine *before, const Executed *own, Term number, Flag flag) {
  enum { MAX_CANDIDATES = 64 };
  Graph *g = before->g;
  Terms numbers = {0};
  bool plain_twin = false;
  EACH (other, before->trace)
    for (uint32_t i = 0; other->results && other->instruction->defs.count &&
                         i < other->results->count && other->results->at[i].bits;
         i++) {
      Term candidate = f_number(g, other->results->at[i].bits);
      bool has = other->instruction->flags & flag;
      if (has && candidate == number)
        return t_bool(g, true);
      plain_twin |= !has && candidate == number &&
                    !strcmp(other->instruction->opcode, own->instruction->opcode);
      if (has && numbers.count < MAX_CANDIDATES)
        PUSH(g->arena, numbers, candidate);
    }
  if (!before->function->is_ir)
    return t_bool(g, numbers.count && !plain_twin);
  Term any = t_bool(g, false);
  for (uint32_t i = 0; i < numbers.count; i++)
    any = t_or(g, any, and_equal(g, t_bool(g, true), number, numbers.items[i]));
  return any;
}

// Integer division is expanded into floats, with every fast-math flag set.
static bool expands_division(const Machine *before, const Executed *own, Term number) {
  bool divides = false;
  EACH (other, before->trace) {
    const char *opcode = other->instruction->opcode;
    if (!strcmp(opcode, own->instruction->opcode))
      return false;
    divides |= (starts_with(opcode, "G_U") || starts_with(opcode, "G_S")) &&
               (!strcmp(opcode + 3, "DIV") || !strcmp(opcode + 3, "REM"));
  }
  return divides && f_is_made_of_integers(before->g, number);
}

static void compare_flags(Machine *before, Machine *after) {
  Graph *g = before->g;
  if (!(after->inexact_flags || after->calls) || after->setting->loose_floats ||
      after->function->is_assembly)
    return;
  EACH (own, after->trace) {
    uint32_t flags = inexact_flags(after, own->instruction);
    for (int bit = 0; bit < FLAG_COUNT && flags >> bit; bit++)
      for (uint32_t i = 0; flags >> bit & 1 && i < own->results->count; i++) {
        Term number = f_number(g, own->results->at[i].bits);
        if (expands_division(before, own, number)) {
          machine_assume(after, "the flags on an expanded integer division change no rounding");
          continue;
        }
        Term backed = flag_is_backed(before, own, number, 1 << bit);
        forbid(after, t_and(g, own->guard, t_not(g, backed)), "after", flag_names[bit], false);
      }
  }
}

void promises_compare(Machine *before, Machine *after) {
  bases_compare(before, after);
  aliasing_check(before, after);
  provenance_compare(before, after);
  convergence_compare(before, after);
  spaces_compare(before, after);
  compare_side(after, before, after);
  compare_side(before, after, after);
  compare_flags(before, after);
}
