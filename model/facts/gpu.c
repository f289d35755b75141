// What a program for a GPU says by its shape alone: which threads run an operation together, and in
// which memory a pointer lies.
#include "model/facts/promises.h"
#include "model/program/facts.h"

static Terms convergent_guards(const Machine *m) {
  Terms guards = {0};
  EACH (executed, m->trace) {
    const Instruction *instruction = executed->instruction;
    if (starts_with(instruction->opcode, "llvm.amdgcn.s.barrier") ||
        instruction_fact(m->function, instruction, SLOT_WHOLE, "convergent"))
      PUSH(m->arena, guards, executed->guard);
  }
  return guards;
}

// Each must run on exactly the inputs on which one of `before` does. That one has the same guard,
// or else is taken to have the same place in order.
void convergence_compare(const Machine *before, Machine *after) {
  Graph *g = after->g;
  if (after->wave || after->function->is_assembly)
    return;
  Terms old = convergent_guards(before), new = convergent_guards(after);
  for (uint32_t i = 0; i < new.count; i++) {
    Term twin = i < old.count ? old.items[i] : t_bool(g, false);
    EACH (guard, old)
      twin = *guard == new.items[i] ? *guard : twin;
    if (twin != new.items[i])
      PUSH(g->arena, after->unbacked,
           {t_xor(g, twin, new.items[i]), "a convergent operation under another condition"});
  }
}

static bool is_constant(const Target *target, uint32_t space) {
  return space < 32 && target->constant_spaces >> space & 1;
}

// Whether any pointer into the one address space points into the other too.
static bool lies_within(const Target *target, uint32_t inner, uint32_t outer) {
  return target->segment_of(inner) == target->segment_of(outer) &&
         (is_constant(target, inner) || !is_constant(target, outer));
}

static bool is_kernel(const Function *function) {
  const char *convention = function_property(function, "calling-convention");
  return convention && strstr(convention, "_kernel");
}

// Whether this address is computed from one that `before` has cast from a pointer into the space.
// A kernel's arguments come from the host, which has only global memory.
static bool is_vouched_for(const Machine *before, Term address, uint32_t space) {
  const Target *target = before->setting->target;
  Graph *g = before->g;
  bool *is_part = NEW(before->arena, bool, g->nodes.count);
  Terms cone = term_cone(g, before->arena, &address, 1);
  EACH (t, cone)
    is_part[*t] = true;
  if (is_kernel(before->function) && !is_constant(target, space))
    EACH (input, before->inputs)
      if (is_part[input->bits])
        return true;
  EACH (executed, before->trace) {
    if (strcmp(executed->instruction->opcode, "G_ADDRSPACE_CAST") != 0 || !executed->in)
      continue;
    Value source = executed->in[0];
    for (uint32_t lane = 0; lane < source.count; lane++)
      if (lies_within(target, source.type.address_space, space) && is_part[source.at[lane].bits])
        return true;
  }
  return false;
}

typedef struct {
  Term guard, start;
  uint32_t space;
  bool store;
} Visit;
typedef LIST(Visit) Visits;

static Visits visits_of(const Machine *m) {
  Visits visits = {0};
  EACH (executed, m->trace)
    for (uint32_t i = 0; i < executed->instruction->memory.count; i++) {
      Extent extent = extent_of(m->g, executed, i);
      if (extent.start && extent.pointer != NO_REGISTER)
        PUSH(m->arena, visits,
             {executed->guard, extent.start,
              m->function->registers.items[extent.pointer].type.address_space,
              extent.operand->store});
    }
  return visits;
}

// Flat, global and constant pointers have the same bits. But only a flat one may point to LDS or
// scratch, and what a constant one points to never changes.
void spaces_compare(const Machine *before, Machine *after) {
  enum { FLAT, MAX_SEARCHES = 256 };
  const Target *target = after->setting->target;
  if (!target || !target->segment_of || after->function->is_assembly)
    return;
  Visits old = visits_of(before), new = visits_of(after);
  bool stores_constants = false;
  EACH (visit, old)
    stores_constants |= visit->store && is_constant(target, visit->space);
  uint32_t searches = 0;
  EACH (visit, new) {
    if (visit->store && is_constant(target, visit->space) && !stores_constants)
      PUSH(after->arena, after->unbacked, {visit->guard, "a store to constant memory"});
    if (visit->space == FLAT)
      continue;
    bool was_wider = false, was_alike = false;
    EACH (other, old)
      if (other->start == visit->start)
        *(lies_within(target, other->space, visit->space) ? &was_alike : &was_wider) = true;
    if (was_wider && !was_alike &&
        (searches++ >= MAX_SEARCHES || !is_vouched_for(before, visit->start, visit->space)))
      PUSH(after->arena, after->unbacked,
           {visit->guard, "a pointer that only after takes for a global or constant one"});
  }
}
