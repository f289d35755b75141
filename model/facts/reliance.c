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
  uint32_t updates, fences, exchanges; // the last leaves out those whose loop is understood
  uint64_t sizes;                      // a bit for each number of bytes
} Atomics;

static Atomics atomics_of(const Function *function) {
  Atomics atomics = {0};
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      atomics.fences += !strcmp(instruction->opcode, "G_FENCE");
      atomics.exchanges += starts_with(instruction->opcode, "G_ATOMIC_CMPXCHG");
      atomics.exchanges -= !strcmp(instruction->opcode, "SUCCEEDS");
      EACH (access, instruction->memory)
        if (access->ordering) {
          atomics.updates += access->load && access->store;
          atomics.sizes |= UINT64_C(1) << type_size(access->type) / 8 % 64;
        }
    }
  return atomics;
}

// A pass on IR may make one atomic of others, by what it knows of its target.
static bool expands_atomics(const Function *before, const Function *after) {
  Atomics old = atomics_of(before), new = atomics_of(after);
  return old.sizes && (new.updates > old.updates || new.fences > old.fences ||
                       new.exchanges > old.exchanges || new.sizes & ~old.sizes);
}

void facts_rely(Machine *before) {
  Term path = before->path;
  before->path = t_bool(before->g, true);
  before->approximate |= before->setting->loose_floats && has_floats(before);
  if (before->counterpart && before->counterpart->is_ir &&
      expands_atomics(before->function, before->counterpart))
    machine_doubt(before, before->path, "an atomic that is made of others");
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
