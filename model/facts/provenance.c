// Equal addresses are not equal pointers: each may reach only the object that it is based on. So
// where two functions of IR hand on or access the same address, it must have the same root. That is
// the argument, global, call or load from which additions and choices have made it.
#include "model/facts/promises.h"

enum { ROOT_WIDTH = 32, MAX_COMPARISONS = 4096, NULL_ROOT = INT32_MAX };

typedef enum { ACCESSED, STORED, HANDED_ON } Use; // the last plus the index of the operand

typedef struct {
  uint32_t use;
  Term guard;
  Term place; // the address that it is stored to, or the position of the call or return; else 0
  Element pointer;
  Term size; // of an access; else 0
  Term root;
} Sink;
typedef LIST(Sink) Sinks;

typedef struct {
  const Block *block;
  Term guard;
} Visit;

typedef struct {
  Machine *m;
  Term *roots; // by register: the number of the root's term, with 0 for any
  LIST(Visit) visits;
  bool has_stored;
  Sinks sinks;
} Walk;

static bool is_opcode(const Instruction *instruction, const char *opcode) {
  return !strcmp(instruction->opcode, opcode);
}

static bool is_pointer(const Function *function, const Operand *operand) {
  Type type =
      operand->kind == OPERAND_VIRTUAL ? function->registers.items[operand->index].type : (Type){0};
  return type.pointer && !type.lanes;
}

// Otherwise nothing could show that pointers with two roots have one address.
static bool relates_addresses(const Function *function) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if ((is_opcode(instruction, "G_PTRTOINT") || is_opcode(instruction, "G_ICMP")) &&
          is_pointer(function, &instruction->uses.items[instruction->uses.count - 1]))
        return true;
  return false;
}

static Term root_of(const Walk *w, const Operand *operand) {
  Term root = operand->kind == OPERAND_VIRTUAL ? w->roots[operand->index] : 0;
  return root ? root : t_zero(w->m->g, ROOT_WIDTH);
}

// Of the predecessors that have run, the last is the one that it came from.
static Term root_of_phi(const Walk *w, const Instruction *phi) {
  Term root = 0;
  EACH (visit, w->visits)
    for (const Operand *in = phi->uses.items; in + 1 < phi->uses.items + phi->uses.count; in += 2)
      if (&w->m->function->blocks.items[in[1].index] == visit->block)
        root = root ? t_ite(w->m->g, visit->guard, root_of(w, in), root) : root_of(w, in);
  return root;
}

static Term root_of_result(const Walk *w, const Executed *executed) {
  static const char *const derivations[] = {"G_PTR_ADD", "G_PTRMASK",     "G_FREEZE",
                                            "COPY",      "POINTER_GUARD", "G_ADDRSPACE_CAST"};
  Graph *g = w->m->g;
  const Instruction *instruction = executed->instruction;
  const Operand *uses = instruction->uses.items;
  for (size_t i = 0; i < COUNT_OF(derivations); i++)
    if (is_opcode(instruction, derivations[i]))
      return root_of(w, uses);
  if (is_opcode(instruction, "G_PHI"))
    return root_of_phi(w, instruction);
  if (is_opcode(instruction, "G_SELECT") && executed->in)
    return t_ite(g, executed->in->at->bits, root_of(w, uses + 1), root_of(w, uses + 2));
  if (is_opcode(instruction, "G_CONSTANT") && term_is_zero(g, executed->results->at->bits))
    return t_const(g, ROOT_WIDTH, NULL_ROOT);
  bool is_root =
      instruction->signature || is_opcode(instruction, "G_GLOBAL_VALUE") ||
      (is_opcode(instruction, "G_CONSTANT") && w->m->side == ROLE_AFTER) ||
      (is_opcode(instruction, "G_LOAD") && !w->has_stored && term_is_const(g, root_of(w, uses)));
  return is_root ? t_const(g, ROOT_WIDTH, executed->results->at->bits) : 0;
}

static void note_sinks(Walk *w, const Executed *executed) {
  Machine *m = w->m;
  const Instruction *instruction = executed->instruction;
  const Operand *uses = instruction->uses.items;
  for (uint32_t i = 0; i < instruction->memory.count; i++) {
    Extent extent = extent_of(m->g, executed, i);
    w->has_stored |= extent.operand->store;
    Operand pointer = {.kind = OPERAND_VIRTUAL, .index = extent.pointer};
    if (extent.start && extent.pointer != NO_REGISTER)
      PUSH(m->arena, w->sinks,
           {ACCESSED, executed->guard, 0, element_of(m->g, extent.start), extent.size,
            root_of(w, &pointer)});
    if (extent.start && is_opcode(instruction, "G_STORE") && is_pointer(m->function, uses))
      PUSH(m->arena, w->sinks,
           {STORED, executed->guard, extent.start, executed->in->at[0], 0, root_of(w, uses)});
  }
  if (instruction->signature || is_opcode(instruction, "RETURN"))
    for (uint32_t i = 0; i < instruction->uses.count; i++)
      if (is_pointer(m->function, uses + i))
        PUSH(m->arena, w->sinks,
             {HANDED_ON + i, executed->guard, executed->position, executed->in[i].at[0], 0,
              root_of(w, uses + i)});
}

static Sinks sinks_of(Machine *m) {
  const Function *function = m->function;
  Walk w = {m, NEW(m->arena, Term, function->registers.count)};
  EACH (input, m->inputs)
    if (input->reg != NO_REGISTER)
      w.roots[input->reg] = t_const(m->g, ROOT_WIDTH, input->bits);
  EACH (executed, m->trace) {
    const Instruction *instruction = executed->instruction;
    if (instruction->defs.count == 1 && is_pointer(function, instruction->defs.items))
      w.roots[instruction->defs.items->index] = root_of_result(&w, executed);
    if (executed->in)
      note_sinks(&w, executed);
    if (starts_with(instruction->opcode, "G_BR"))
      EACH (block, function->blocks)
        if (instruction >= block->instructions.items &&
            instruction < block->instructions.items + block->instructions.count)
          PUSH(m->arena, w.visits, {block, executed->guard});
  }
  return w.sinks;
}

static bool are_alike(const Graph *g, const Sink *a, const Sink *b) {
  return a->use == b->use && term_width(g, a->place) == term_width(g, b->place) &&
         term_width(g, a->pointer.bits) == term_width(g, b->pointer.bits);
}

static bool has_twin(const Sink *own, Sinks others) {
  EACH (other, others)
    if (other->use == own->use && other->guard == own->guard && other->place == own->place &&
        other->pointer.bits == own->pointer.bits && other->root == own->root)
      return true;
  return false;
}

// Where `before` uses that address in the same way, but never with that root.
static Term is_uprooted(Graph *g, const Sink *own, Sinks others, uint32_t *comparisons) {
  Term any = t_bool(g, false), rooted = t_is_zero(g, own->root);
  Term null = t_const(g, ROOT_WIDTH, NULL_ROOT);
  EACH (other, others) {
    if (!are_alike(g, own, other))
      continue;
    if (++*comparisons > MAX_COMPARISONS)
      return own->guard;
    Term same = own->size ? t_ult(g, t_sub(g, own->pointer.bits, other->pointer.bits), other->size)
                          : t_and(g, t_eq(g, own->place, other->place),
                                  t_eq(g, own->pointer.bits, other->pointer.bits));
    same = t_and(g, other->guard, same);
    // Null reaches no object, so any pointer may replace it, and it replaces no other.
    Term fits = t_or(g, t_eq(g, other->root, null), t_eq(g, other->root, own->root));
    fits = t_or(g, fits, t_and(g, t_is_zero(g, other->root), t_ne(g, own->root, null)));
    any = t_or(g, any, same);
    rooted = t_or(g, rooted, t_and(g, same, t_or(g, fits, other->pointer.poison)));
  }
  rooted = t_or(g, rooted, t_is_zero(g, own->pointer.bits));
  return t_and(g, own->guard, t_and(g, any, t_not(g, rooted)));
}

void provenance_compare(Machine *before, Machine *after) {
  Graph *g = after->g;
  if (!after->function->is_ir || after->wave ||
      !(relates_addresses(before->function) || relates_addresses(after->function)))
    return;
  Sinks old = sinks_of(before), new = sinks_of(after);
  uint32_t comparisons = 0;
  Term wrong = t_bool(g, false);
  EACH (sink, new)
    if (!term_is_zero(g, sink->root) && !has_twin(sink, old))
      wrong = t_or(g, wrong, is_uprooted(g, sink, old, &comparisons));
  if (!term_is_zero(g, wrong))
    PUSH(g->arena, after->unbacked,
         {wrong, "a pointer with the same address but another provenance"});
}
