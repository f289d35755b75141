// One instruction: reading its operands, running its meaning and storing its results.
#include "model/exec/banks.h"
#include "model/ops/control.h"
#include "model/state/registers.h"
#include "model/state/spread.h"
#include "model/state/wave.h"

#include <string.h>

// A value that is computed from an undef may be another at each use.
static Value fresh_use(Machine *m, RegisterSlot *slot, Value value) {
  bool again = slot->used;
  slot->used = true;
  return again && slot->definedness != DEFINED ? machine_refresh(m, value, false) : value;
}

static Value read_virtual(Execution *e, const Operand *operand) {
  Machine *m = e->m;
  RegisterSlot *slot = &e->slots[operand->index];
  const Register *reg = &m->function->registers.items[operand->index];
  if (operand->undef && !reg->type.bits)
    return (Value){.count = 0};
  if (operand->undef)
    return value_cast(m->g, value_of(m->g, machine_choice(m, type_size(reg->type))), reg->type);
  if (!slot->latest.count) {
    machine_fail(m, "%s is used where it has no value", reg->name);
    return slot->latest;
  }
  bool same_trip = !slot->loop || slot->loop->contains[e->block];
  Value value = same_trip ? slot->latest : slot->merged;
  return e->same_undefs ? value : fresh_use(m, slot, value);
}

static Value read_physical(Machine *m, const char *name, uint32_t width, uint32_t destination) {
  Value special;
  if (m->wave && banks_read_special(m, name, width, &special))
    return special;
  return register_read(m, name, width, destination);
}

Value execution_read(Execution *e, const Operand *operand, uint32_t width, uint32_t destination) {
  if (operand->kind == OPERAND_VIRTUAL) {
    Value value = read_virtual(e, operand);
    return operand->subregister ? read_subregister(e->m, value, operand->subregister) : value;
  }
  if (operand->subregister)
    machine_fail(e->m, "subregister %s", operand->subregister);
  if (operand->kind != OPERAND_PHYSICAL || !strcmp(operand->text, "$noreg"))
    return (Value){.count = 0};
  if (operand->undef)
    return width ? value_of(e->m->g, machine_choice(e->m, width)) : (Value){.count = 0};
  return read_physical(e->m, operand->text, width, destination);
}

static void write_physical(Machine *m, const char *name, Value value, uint32_t source) {
  Term path = m->path;
  if (!strcmp(name, "$noreg") || (m->wave && banks_write_special(m, name, value)))
    return;
  if (m->wave && is_lane_register(name))
    m->path = t_and(m->g, path, wave_is_active(m));
  register_write(m, name, value, source);
  m->path = path;
}

void execution_define(Execution *e, const Operand *operand, Value value, uint32_t source) {
  Machine *m = e->m;
  if (operand->subregister)
    machine_fail(m, "subregister %s", operand->subregister);
  if (!m->keeps_spreads)
    value = value_without_spreads(m->g, value);
  if (operand->kind != OPERAND_VIRTUAL) {
    write_physical(m, operand->text, value, source);
    return;
  }
  RegisterSlot *slot = &e->slots[operand->index];
  const Loop *loop = e->flow.loop_of[e->block];
  Type type = register_type(m, operand->index);
  if (type.bits && type_size(type) != value_width(m->g, value))
    machine_malformed(m, "its types do not fit");
  if (slot->latest.count && (!loop || loop != slot->loop))
    machine_fail(m, "a register with several definitions");
  if (m->failure)
    return;
  if (m->wave)
    value = banks_written(m, operand, value, slot->merged);
  value = type.bits ? value_cast(m->g, value, type) : value;
  Value merged = slot->merged.count ? value_ite(m->g, m->path, value, slot->merged) : value;
  merged = type.bits ? value_cast(m->g, merged, type) : merged;
  *slot = (RegisterSlot){.latest = value, .merged = merged, .loop = loop};
}

static uint32_t virtual_index(Operands operands) {
  bool is_virtual = operands.count && operands.items[0].kind == OPERAND_VIRTUAL;
  return is_virtual ? operands.items[0].index : NO_REGISTER;
}

static bool uses_undef(const Execution *e, const Instruction *instruction) {
  EACH (used, instruction->uses)
    if (used->kind == OPERAND_VIRTUAL && e->slots[used->index].definedness != DEFINED)
      return true;
  return false;
}

static void track_undef(Execution *e, const Instruction *instruction, bool made_undef) {
  bool loads_undef = e->undef_in_memory && instruction->memory.count;
  bool derived = uses_undef(e, instruction) && strcmp(instruction->opcode, "G_FREEZE") != 0;
  e->undef_in_memory |= derived && instruction->memory.count;
  EACH (defined, instruction->defs) {
    if (defined->kind != OPERAND_VIRTUAL)
      continue;
    RegisterSlot *slot = &e->slots[defined->index];
    slot->definedness = made_undef ? UNDEF : derived || loads_undef ? DERIVED_FROM_UNDEF : DEFINED;
    slot->used = loads_undef;
  }
}

static Value *read_operands(Execution *e, const Operation *operation,
                            const Instruction *instruction, bool is_copy) {
  Machine *m = e->m;
  uint32_t count = instruction->uses.count, destination = virtual_index(instruction->defs);
  uint32_t width = 0;
  if (is_copy && destination != NO_REGISTER)
    width = type_size(register_type(m, destination));
  Value *in = NEW(m->arena, Value, count + instruction->implicit_uses.count);
  for (uint32_t i = 0; i < count; i++)
    in[i] =
        execution_read(e, &instruction->uses.items[i], width, is_copy ? destination : NO_REGISTER);
  for (uint32_t i = 0; operation->reads_implicit && i < instruction->implicit_uses.count; i++)
    in[count + i] = execution_read(e, &instruction->implicit_uses.items[i], 0, NO_REGISTER);
  return in;
}

// The observed lane's effects count only while it is active.
static void apply_in_wave(Machine *m, const Operation *operation, const Instruction *instruction,
                          Value *in, Value *out) {
  Term path = m->path, active = banks_prepare(m, operation, instruction, in);
  uint32_t first_leaf = m->g->leaves.count;
  m->path = t_and(m->g, path, active);
  if (!m->failure)
    operation_apply(m, operation, instruction, in, out);
  if (!term_is_ones(m->g, active))
    m->path = path;
  if (!m->failure)
    banks_finish(m, operation, instruction, out, first_leaf);
}

// A wave keeps its own account of the exec mask and $scc.
static void finish_registers(Machine *m, const Operation *operation,
                             const Instruction *instruction) {
  m->file.operations += starts_with(operation->opcode, "G_");
  if (m->wave || operation->whole == call)
    return;
  EACH (defined, instruction->implicit_defs)
    if (defined->kind == OPERAND_PHYSICAL)
      register_clobber(m, defined->text);
}

static bool sets_exec(const Block *block) {
  EACH (instruction, block->instructions)
    if (strstr(instruction->opcode, "SAVEEXEC"))
      return true;
  return false;
}

// The head of a waterfall loop picks lanes by the bits in their registers, poison or not.
static void forget_poison(Execution *e, const Instruction *instruction, Value *in) {
  Machine *m = e->m;
  if (!sets_exec(&m->function->blocks.items[e->block]))
    return;
  for (Value *value = in; value < in + instruction->uses.count; value++) {
    Element *at = NEW(m->arena, Element, value->count);
    for (uint32_t i = 0; i < value->count; i++)
      at[i] = element_of(m->g, value->at[i].bits);
    value->at = at;
  }
}

void execute_instruction(Execution *e, const Instruction *instruction) {
  Machine *m = e->m;
  const Operation *operation = operation_find(instruction->opcode, m->setting->target);
  if (!operation) {
    machine_fail(m, "%s", instruction->opcode);
    return;
  }
  bool is_copy = !strcmp(instruction->opcode, "COPY");
  Value *in = read_operands(e, operation, instruction, is_copy);
  if (m->wave && (operation->needs_wave || operation->reads_lanes))
    forget_poison(e, instruction, in);
  Value *out = NEW(m->arena, Value, instruction->defs.count);
  for (uint32_t i = 0; i < instruction->defs.count; i++)
    if (instruction->defs.items[i].kind == OPERAND_VIRTUAL)
      out[i].type = register_type(m, instruction->defs.items[i].index);
  uint32_t undefs = m->undefs.count;
  Term path = m->path, position = m->positions[STREAM_EFFECTS];
  if (!m->failure && m->wave)
    apply_in_wave(m, operation, instruction, in, out);
  else if (!m->failure)
    operation_apply(m, operation, instruction, in, out);
  for (uint32_t i = 0; i < instruction->defs.count && !m->failure; i++)
    execution_define(e, &instruction->defs.items[i], out[i],
                     is_copy ? virtual_index(instruction->uses) : NO_REGISTER);
  if (m->failure)
    return;
  finish_registers(m, operation, instruction);
  track_undef(e, instruction, m->undefs.count > undefs);
  PUSH(m->arena, m->trace, {instruction, path, out, m->accesses.count, in, position});
}
