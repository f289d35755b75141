// A promise that the model ignores makes `before` more defined than it is. That cannot give a wrong
// proof, but it could make right code look wrong, so a counterexample is doubted where a compiler
// might have used the promise.
#include "model/facts/promises.h"
#include "model/facts/settle.h"
#include "model/program/facts.h"
#include "model/state/ledger.h"

// The number of `memory` has these two bits for each kind of location.
enum { READS = 0x5555, WRITES = 0xAAAA };

// Whether the function stays within what it says of itself, as far as reading and writing go.
static bool keeps_to(const Machine *m, uint64_t permitted) {
  EACH (executed, m->trace)
    EACH (operand, executed->instruction->memory)
      if ((operand->load && !(permitted & READS)) || (operand->store && !(permitted & WRITES)))
        return false;
  return true;
}

static bool returns(const Machine *m) {
  EACH (executed, m->trace)
    if (!strcmp(executed->instruction->opcode, "RETURN"))
      return true;
  return false;
}

static bool has_fact(const Function *function, const char *kind) {
  EACH (fact, function->facts)
    if (!strcmp(fact->kind, kind))
      return true;
  return false;
}

static bool misleads(const Machine *m, const Fact *fact, const Instruction *instruction) {
  uint32_t traits = fact_kind(fact->kind).traits;
  bool passes_on_ir = m->counterpart && m->counterpart->is_ir;
  bool has_slots = m->function->stack.count;
  if (instruction && !strcmp(fact->kind, "tail"))
    return passes_on_ir && (instruction->signature || instruction->memory.count);
  // Such accesses are ordered effects here, though a pass that keeps them may treat them as memory.
  if (!strcmp(fact->kind, "buffer-access"))
    return passes_on_ir && has_fact(m->counterpart, fact->kind);
  if (!strcmp(fact->kind, "returned"))
    return instruction && passes_on_ir;
  if (starts_with(fact->kind, "never-"))
    return passes_on_ir && !function_global(m->counterpart, fact->symbol);
  if (!strcmp(fact->kind, "noreturn"))
    return instruction ? strcmp(instruction[1].opcode, "UNREACHABLE") != 0 : returns(m);
  if (!strcmp(fact->kind, "captures") || !strcmp(fact->kind, "!captures"))
    return instruction && has_slots && passes_on_ir;
  if (!strcmp(fact->kind, "memory") && !instruction)
    return passes_on_ir && (m->calls || !keeps_to(m, fact->number));
  // A back end keeps every access on its side of a call, but drops a call that does nothing.
  if (instruction && instruction->signature && !passes_on_ir)
    return !strcmp(fact->kind, "memory") && !(fact->number & WRITES);
  if (instruction && !instruction->signature && !strcmp(fact->kind, "memory"))
    return false;
  return traits & TRAIT_MISLEADS || (traits & TRAIT_MISLEADS_IR && passes_on_ir);
}

static bool has_floats(const Machine *m) {
  for (uint32_t reg = 0; reg < m->function->registers.count; reg++)
    if (m->holds_float[reg])
      return true;
  return false;
}

static void weigh(Machine *m, const Fact *fact, const Instruction *instruction, Term guard) {
  FactKind kind = fact_kind(fact->kind);
  if (kind.class != FACT_PROMISE || fact_is_taken(m, fact) || fact_is_idle(fact))
    return;
  m->approximate |= kind.traits & TRAIT_INEXACT && (instruction || has_floats(m));
  if (misleads(m, fact, instruction))
    machine_doubt(m, guard, arena_printf(m->arena, "the promise %s", fact_name(m->arena, fact)));
}

typedef struct {
  uint32_t accesses, updates, fences,
      exchanges;                    // the last leaves out those whose loop is understood
  uint32_t scoped, adjacent_fences; // the first are for fewer threads than all
  uint64_t sizes;                   // a bit for each number of bytes
} Atomics;

static Atomics atomics_of(const Function *function) {
  enum { SYSTEM_SCOPE = 1 };
  Atomics atomics = {0};
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      bool is_fence = !strcmp(instruction->opcode, "G_FENCE");
      atomics.fences += is_fence;
      atomics.adjacent_fences += is_fence && instruction > block->instructions.items &&
                                 !strcmp(instruction[-1].opcode, "G_FENCE");
      atomics.scoped += is_fence && instruction->uses.items[1].immediate != SYSTEM_SCOPE;
      atomics.exchanges += starts_with(instruction->opcode, "G_ATOMIC_CMPXCHG");
      atomics.exchanges -= !strcmp(instruction->opcode, "SUCCEEDS");
      EACH (access, instruction->memory)
        if (access->ordering) {
          atomics.scoped += access->scope != NULL;
          atomics.updates += access->load && access->store;
          atomics.accesses++;
          atomics.sizes |= UINT64_C(1) << type_size(access->type) / 8 % 64;
        }
    }
  return atomics;
}

// A pass on IR may make one atomic of others, by what it knows of its target.
static void doubt_atomics(Machine *before) {
  Atomics old = atomics_of(before->function), new = atomics_of(before->counterpart);
  if (old.sizes && (new.updates > old.updates || new.fences > old.fences ||
                    new.exchanges > old.exchanges || new.sizes & ~old.sizes))
    machine_doubt(before, before->path, "an atomic that is made of others");
  if (new.scoped < old.scoped &&new.accesses + new.fences == old.accesses + old.fences)
    machine_doubt(before, before->path, "an atomic whose scope is widened");
  if (new.fences &&new.fences < old.fences && old.fences - new.fences <= old.adjacent_fences)
    machine_doubt(before, before->path, "fences that are merged");
}

static const char *contents_of(const Function *function, const char *name) {
  EACH (fact, function->facts)
    if (fact->owner == OF_GLOBAL && !strcmp(fact->kind, "contents") && !strcmp(fact->symbol, name))
      return fact->text;
  return NULL;
}

// Where the address of a constant means nothing, any constant with its contents may stand for it.
static void doubt_merged_constants(Machine *before) {
  const Function *old = before->function, *new = before->counterpart;
  EACH (global, old->globals) {
    const char *contents =
        global->constant && global->is_internal && !function_global(new, global->name)
            ? contents_of(old, global->name)
            : NULL;
    for (uint32_t i = 0; contents && i < new->globals.count; i++) {
      const Global *other = &new->globals.items[i];
      if (other->constant && (global->unnamed_address || !function_global(old, other->name)) &&
          other->size == global->size && !strcmp(contents, contents_of(new, other->name) ?: ""))
        machine_doubt(before, before->path, "a constant that is merged with another, or renamed");
    }
  }
}

void facts_rely(Machine *before) {
  Term path = before->path;
  before->path = t_bool(before->g, true);
  before->approximate |= before->setting->loose_floats && has_floats(before);
  if (before->counterpart && before->counterpart->is_ir) {
    doubt_atomics(before);
    doubt_merged_constants(before);
  }
  Caveats misaligned = bases_misaligned(before);
  EACH (caveat, misaligned)
    machine_undefined(before, caveat->condition, caveat->cause);
  aliasing_rely(before);
  EACH (fact, before->function->facts)
    if (fact->owner != OF_INSTRUCTION)
      weigh(before, fact, NULL, before->path);
  EACH (executed, before->trace) {
    FactRange range = executed->instruction->facts;
    for (uint32_t i = range.first; i < range.first + range.count; i++)
      weigh(before, &before->function->facts.items[i], executed->instruction, executed->guard);
  }
  before->path = path;
}
