#include "model/code/inlined.h"

#include "model/isa/act.h"

static Term refuse_access(Processor *p, Term condition, Term address, uint32_t size, Term value,
                          Manner manner) {
  (void)condition, (void)address, (void)value, (void)manner;
  machine_fail(p->m, "inline asm that reaches memory");
  return t_zero(p->g, 8 * size);
}

// What a register holds that the constraints do not give to the template.
static Term undeclared(Processor *p, uint32_t width) {
  return term_leaf(p->g, ROLE_INPUT, "undeclared", width);
}

static bool reads_undeclared(Processor *p, Term t) {
  Terms cone = term_cone(p->g, p->g->arena, &t, 1);
  EACH (below, cone)
    if (*below == p->code ||
        (term_op(p->g, *below) == T_LEAF && *below == undeclared(p, term_width(p->g, *below))))
      return true;
  return false;
}

static Bitfield holder(Processor *p, const char *name, uint32_t width) {
  Bitfield field = processor_locate(p, name);
  if (field.width < width)
    machine_fail(p->m, "inline asm with a value that is wider than its register");
  return field;
}

// Returns whether any is poison.
static Term load_inputs(Processor *p, const InlinedCode *inlined, const Value *in) {
  Graph *g = p->g;
  Term poison = t_bool(g, false);
  for (uint32_t i = 0; i < p->units.count; i++)
    p->state.units[i] = undeclared(p, p->units.items[i].width);
  EACH (name, inlined->outputs) {
    Bitfield field = processor_locate(p, *name);
    processor_write(p, field, machine_choice(p->m, field.width));
  }
  for (uint32_t i = 0; i < inlined->inputs.count && !p->m->failure; i++) {
    if (!inlined->inputs.items[i])
      continue;
    Element x = value_whole(g, in[i]);
    Bitfield field = holder(p, inlined->inputs.items[i], term_width(g, x.bits));
    if (field.is_zero && !term_is_zero(g, x.bits))
      machine_fail(p->m, "inline asm with a value in the zero register");
    processor_write(p, field, extend_arbitrarily(p->m, x.bits, field.width));
    poison = t_or(g, poison, x.poison);
  }
  return poison;
}

static bool has_opcode(const Function *function, const char *opcode) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (!strcmp(instruction->opcode, opcode))
        return true;
  return false;
}

// An instruction that changes no register is there for something that is not modelled, so the code
// must at least have its like.
static void run_instructions(Processor *p, const Function *whole) {
  Machine *m = p->m;
  uint32_t count = 0;
  EACH (block, p->function->blocks)
    EACH (instruction, block->instructions) {
      EACH (operand, instruction->uses)
        if (operand->kind == OPERAND_GLOBAL || operand->kind == OPERAND_BLOCK)
          machine_fail(m, "inline asm that names a symbol");
      if (m->failure)
        return;
      processor_step(p, instruction);
      if (p->departures.count || p->faults.count || p->atomics.fences.count)
        machine_fail(m, "inline asm that jumps, faults or orders memory");
      if (!p->written.count && !has_opcode(whole, instruction->opcode))
        machine_fail(m, "inline asm whose %s the code lacks", instruction->opcode);
      count++;
    }
  machine_doubt(m, t_bool(p->g, count > 1), "inline asm that may not keep to its constraints");
}

static bool is_among(Processor *p, Strings names, uint32_t unit) {
  EACH (name, names) {
    Bitfield field = processor_locate(p, *name);
    if (unit >= field.unit && (unit - field.unit) * p->units.items[unit].width < field.width)
      return true;
  }
  return false;
}

// Flags are not followed.
static void check_writes(Processor *p, const InlinedCode *inlined, const Term *entry) {
  for (uint32_t i = 0; i < p->units.count; i++) {
    if (p->state.units[i] == entry[i] || is_among(p, inlined->outputs, i) ||
        is_among(p, inlined->clobbers, i))
      continue;
    if (p->units.items[i].width > 1)
      machine_fail(p->m, "inline asm that changes %s without saying so", p->units.items[i].name);
    machine_doubt(p->m, t_bool(p->g, true), "inline asm that changes flags");
  }
}

void inlined_run(Machine *m, const Isa *isa, const InlinedCode *inlined, const Function *whole,
                 const Value *in, Value *out) {
  Graph *g = m->g;
  const Function *source = m->function;
  const Instruction *call = m->instruction;
  uint32_t traced = m->trace.count;

  machine_assume(m, "inline assembly does only what its instructions compute");
  m->function = inlined->code;
  Processor *p = processor_new(m, isa, source);
  m->function = source;
  p->bus = &(Bus){refuse_access};
  Term poison = load_inputs(p, inlined, in);
  const Term *entry = state_copy(p, &p->state).units;
  run_instructions(p, whole);
  check_writes(p, inlined, entry);
  m->instruction = call;
  m->trace.count = traced;
  for (uint32_t i = 0; i < inlined->outputs.count && !m->failure; i++) {
    Bitfield field = holder(p, inlined->outputs.items[i], type_size(out[i].type));
    Term bits = t_zext(g, processor_read(p, field), type_size(out[i].type));
    Term unit = processor_read(p, unit_field(p, field.unit));
    if (field.rest == REST_ONES)
      machine_doubt(m, t_ne(g, unit, with_bits(g, t_ones(g, term_width(g, unit)), 0, bits)),
                    "inline asm with a float of another type than its result");
    if (reads_undeclared(p, bits))
      machine_fail(m, "inline asm that reads a register without saying so");
    out[i] = value_cast(g, value_scalar(g, (Element){.bits = bits, .poison = poison}), out[i].type);
  }
}
