// Whether two functions are the same program. A wrong "yes" would hide a bug, so whatever the form
// does not hold in full counts as different.
#include "model/program/facts.h"

#include <string.h>

typedef struct {
  const Function *a, *b;
  uint32_t *partner_in_b, *partner_in_a; // of each register, plus one; 0 until it is first seen
} Matching;

static bool text_equal(const char *a, const char *b) { return a && b ? !strcmp(a, b) : a == b; }

static bool same_type(Type a, Type b) {
  return type_equal(a, b) && a.floating == b.floating && a.brain == b.brain;
}

static bool match_registers(Matching *matching, uint32_t a, uint32_t b) {
  if (matching->partner_in_b[a] || matching->partner_in_a[b])
    return matching->partner_in_b[a] == b + 1;
  matching->partner_in_b[a] = b + 1;
  matching->partner_in_a[b] = a + 1;
  const Register *left = &matching->a->registers.items[a];
  const Register *right = &matching->b->registers.items[b];
  return same_type(left->type, right->type) && text_equal(left->bank, right->bank);
}

static bool operand_equal(Matching *matching, const Operand *a, const Operand *b) {
  if (a->kind != b->kind || a->undef != b->undef || !text_equal(a->subregister, b->subregister) ||
      !text_equal(a->target_flags, b->target_flags))
    return false;
  switch (a->kind) {
  case OPERAND_VIRTUAL: return match_registers(matching, a->index, b->index);
  case OPERAND_CONSTANT: return bits_equal(a->bits, b->bits);
  case OPERAND_MASK:
    return a->mask.count == b->mask.count &&
           !memcmp(a->mask.items, b->mask.items, a->mask.count * sizeof(*a->mask.items));
  default:
    return a->index == b->index && a->immediate == b->immediate && text_equal(a->text, b->text);
  }
}

static bool operands_equal(Matching *matching, Operands a, Operands b) {
  bool equal = a.count == b.count;
  for (uint32_t i = 0; equal && i < a.count; i++)
    equal = operand_equal(matching, &a.items[i], &b.items[i]);
  return equal;
}

static bool memory_equal(const MemoryOperand *a, const MemoryOperand *b) {
  bool equal = a->load == b->load && a->store == b->store && a->is_volatile == b->is_volatile &&
               a->invariant == b->invariant && a->dereferenceable == b->dereferenceable &&
               type_equal(a->type, b->type) && a->align == b->align &&
               a->address_space == b->address_space && text_equal(a->ordering, b->ordering) &&
               text_equal(a->failure_ordering, b->failure_ordering) &&
               text_equal(a->scope, b->scope) && a->range.count == b->range.count;
  for (uint32_t i = 0; equal && i < a->range.count; i++)
    equal = bits_equal(a->range.items[i], b->range.items[i]);
  return equal;
}

static bool fact_equal(const Fact *a, const Fact *b) {
  return a->slot == b->slot && a->number == b->number && !strcmp(a->kind, b->kind) &&
         !strcmp(a->text, b->text);
}

// The next fact of an instruction that is not idle, or NULL.
static const Fact *next_fact(const Function *function, FactRange *rest) {
  while (rest->count) {
    rest->count--;
    const Fact *fact = &function->facts.items[rest->first++];
    if (!fact_is_idle(fact))
      return fact;
  }
  return NULL;
}

static bool inner_facts_equal(const Matching *matching, FactRange a, FactRange b) {
  const Fact *left, *right;
  do {
    left = next_fact(matching->a, &a);
    right = next_fact(matching->b, &b);
  } while (left && right && fact_equal(left, right));
  return !left && !right;
}

static bool outer_facts_kept(OuterFacts own, OuterFacts other) {
  EACH (fact, own) {
    const Fact *twin = outer_twin(other, *fact);
    bool optional = fact_kind((*fact)->kind).traits & TRAIT_OPTIONAL;
    if (twin ? !fact_equal(*fact, twin) : !optional)
      return false;
  }
  return true;
}

static bool instruction_equal(Matching *matching, const Instruction *a, const Instruction *b) {
  bool equal =
      !strcmp(a->opcode, b->opcode) && a->flags == b->flags &&
      operands_equal(matching, a->defs, b->defs) && operands_equal(matching, a->uses, b->uses) &&
      operands_equal(matching, a->implicit_defs, b->implicit_defs) &&
      operands_equal(matching, a->implicit_uses, b->implicit_uses) &&
      inner_facts_equal(matching, a->facts, b->facts) && a->memory.count == b->memory.count;
  for (uint32_t i = 0; equal && i < a->memory.count; i++)
    equal = memory_equal(&a->memory.items[i], &b->memory.items[i]);
  return equal;
}

static bool block_equal(Matching *matching, const Block *a, const Block *b) {
  bool equal =
      a->instructions.count == b->instructions.count && a->successors.count == b->successors.count;
  for (uint32_t i = 0; equal && i < a->successors.count; i++)
    equal = a->successors.items[i] == b->successors.items[i];
  for (uint32_t i = 0; equal && i < a->instructions.count; i++)
    equal = instruction_equal(matching, &a->instructions.items[i], &b->instructions.items[i]);
  return equal;
}

static bool code_equal(Matching *matching) {
  const Function *a = matching->a, *b = matching->b;
  bool equal = a->arguments.count == b->arguments.count && a->blocks.count == b->blocks.count;
  for (uint32_t i = 0; equal && i < a->arguments.count; i++) {
    Argument left = a->arguments.items[i], right = b->arguments.items[i];
    equal = left.noundef == right.noundef && left.inreg == right.inreg &&
            match_registers(matching, left.reg, right.reg);
  }
  for (uint32_t i = 0; equal && i < a->blocks.count; i++)
    equal = block_equal(matching, &a->blocks.items[i], &b->blocks.items[i]);
  return equal;
}

static bool frame_equal(const Function *a, const Function *b) {
  bool equal = a->stack.count == b->stack.count && a->pool.count == b->pool.count;
  for (uint32_t i = 0; equal && i < a->stack.count; i++) {
    StackObject left = a->stack.items[i], right = b->stack.items[i];
    equal = left.size == right.size && left.align == right.align && left.offset == right.offset &&
            left.fixed == right.fixed && left.variable_sized == right.variable_sized;
  }
  for (uint32_t i = 0; equal && i < a->pool.count; i++) {
    PoolConstant left = a->pool.items[i], right = b->pool.items[i];
    equal = left.value.width && bits_equal(left.value, right.value) && left.align == right.align;
  }
  return equal;
}

static bool mode_equal(FloatMode a, FloatMode b) {
  return a.no_ieee == b.no_ieee && a.no_dx10_clamp == b.no_dx10_clamp &&
         a.flush_f32_inputs == b.flush_f32_inputs && a.flush_f32_outputs == b.flush_f32_outputs &&
         a.flush_other_inputs == b.flush_other_inputs &&
         a.flush_other_outputs == b.flush_other_outputs;
}

// llc prints every default that its input left out, and both tools add the target's attributes, so
// those may be missing on one side.
static bool properties_kept(const Function *a, const Function *b) {
  EACH (property, a->properties) {
    const char *other = function_property(b, property->key);
    bool optional = !a->is_ir || !strncmp(property->key, "target-", 7);
    if (other ? strcmp(other, property->value) != 0 : !optional)
      return false;
  }
  return true;
}

bool function_equal(const Function *a, const Function *b) {
  if (a->malformed.message || b->malformed.message || a->unsupported || b->unsupported ||
      a->past_ssa || b->past_ssa || a->is_ir != b->is_ir || !mode_equal(a->mode, b->mode) ||
      !frame_equal(a, b))
    return false;
  Arena *arena = arena_new();
  Matching matching = {a, b, NEW(arena, uint32_t, a->registers.count),
                       NEW(arena, uint32_t, b->registers.count)};
  OuterFacts of_a = outer_facts(arena, a), of_b = outer_facts(arena, b);
  bool equal = code_equal(&matching) && properties_kept(a, b) && properties_kept(b, a) &&
               outer_facts_kept(of_a, of_b) && outer_facts_kept(of_b, of_a);
  arena_free(arena);
  return equal;
}
