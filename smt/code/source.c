// Runs the IR side, and notes its calls and returns for the calling convention.
#include "model/ops/load_store.h"
#include "smt/code/pairing.h"

static bool is_opcode(const Instruction *instruction, const char *opcode) {
  return !strcmp(instruction->opcode, opcode);
}

static const char *callee_of(const Instruction *call) {
  return call->uses.items[0].kind == OPERAND_GLOBAL ? call->uses.items[0].text : NULL;
}

Strings endless_callees(Arena *arena, const Function *source) {
  Strings ending = {0}, returning = {0}, endless = {0};
  EACH (block, source->blocks)
    for (uint32_t i = 0; i < block->instructions.count; i++) {
      const Instruction *call = &block->instructions.items[i];
      if (!is_opcode(call, "CALL") || !callee_of(call))
        continue;
      bool ends =
          is_opcode(&block->instructions.items[block->instructions.count - 1], "UNREACHABLE");
      for (uint32_t k = i + 1; k < block->instructions.count; k++)
        ends &= !is_opcode(&block->instructions.items[k], "CALL") &&
                !strstr(block->instructions.items[k].opcode, "TRAP");
      strings_add(arena, ends ? &ending : &returning, callee_of(call));
    }
  EACH (name, ending) {
    uint32_t known = returning.count;
    strings_add(arena, &returning, *name);
    if (returning.count > known)
      PUSH(arena, endless, *name);
  }
  return endless;
}

Term position_number(Pairing *pairing) {
  enum { MAX_NUMBERS = (1 << (POSITION_WIDTH - POSITION_SHIFT)) - 1 };
  if (pairing->numbers == MAX_NUMBERS)
    machine_fail(pairing->before, "more than %d calls", MAX_NUMBERS);
  return t_const(pairing->g, POSITION_WIDTH, (uint64_t)++pairing->numbers << POSITION_SHIFT);
}

Approach approaches_join(Graph *g, Approaches approaches, uint32_t values) {
  Approach all = approaches.items[0];
  all.values = values ? arena_copy(g->arena, all.values, values * sizeof *all.values) : NULL;
  for (const Approach *next = approaches.items + 1; next < approaches.items + approaches.count;
       next++) {
    all.guard = t_or(g, all.guard, next->guard);
    all.position = t_ite(g, next->guard, next->position, all.position);
    for (uint32_t i = 0; i < values; i++)
      all.values[i] = value_ite(g, next->guard, next->values[i], all.values[i]);
  }
  return all;
}

static uint32_t *registers_of(Arena *arena, const Operand *operands, uint32_t count) {
  uint32_t *registers = NEW(arena, uint32_t, count);
  for (uint32_t i = 0; i < count; i++)
    registers[i] = operands[i].kind == OPERAND_VIRTUAL ? operands[i].index : NO_REGISTER;
  return registers;
}

static Value *read_all(Execution *e, const Operand *operands, uint32_t count) {
  Value *values = NEW(e->m->arena, Value, count);
  for (uint32_t i = 0; i < count; i++) {
    values[i] = execution_read(e, &operands[i], 0, NO_REGISTER);
    if (!values[i].count)
      machine_fail(e->m, "an argument or result that is not a value");
  }
  return values;
}

static void note_return(Pairing *pairing, const Instruction *instruction) {
  Machine *m = pairing->before;
  Operands uses = instruction->uses;
  if (uses.count != m->function->signature.results.count)
    machine_fail(m, "a return that does not fit the signature");
  if (!pairing->returned)
    pairing->returned = registers_of(m->arena, uses.items, uses.count);
  PUSH(m->arena, pairing->returns,
       {m->path, m->positions[STREAM_EFFECTS], read_all(pairing->e, uses.items, uses.count)});
  PUSH(m->arena, m->trace,
       {.instruction = instruction, .guard = m->path, .accesses = m->accesses.count});
  m->returned = true;
}

static void copy_contents(Machine *m, Parameters parameters, Value *arguments) {
  enum { MAX_BYTES = 4096 };
  for (uint32_t i = 0; i < parameters.count && !m->failure; i++) {
    Parameter parameter = parameters.items[i];
    MemoryOperand all = {.load = true,
                         .type = {.bits = 8, .lanes = (uint32_t)parameter.size},
                         .align = 1,
                         .address_space = parameter.type.address_space};
    if (!(parameter.passing & PASS_BYVAL))
      continue;
    if (parameter.size > MAX_BYTES)
      machine_fail(m, "a byval argument of more than %d bytes", MAX_BYTES);
    else
      arguments[i] = parameter.size ? load_value(m, arguments[i], &all) : (Value){.count = 0};
  }
}

// The operands are compared where the convention puts them, so the event keeps none.
static void note_call(Pairing *pairing, const Instruction *call) {
  Machine *m = pairing->before;
  Graph *g = m->g;
  uint32_t count = call->uses.count - 1, first_event = m->events.count;
  if (!call->signature || call->signature->parameters.count != count ||
      call->signature->results.count != call->defs.count) {
    machine_fail(m, "a call without a signature");
    return;
  }
  Site site = {call,
               callee_of(call),
               .guard = m->path,
               .from = m->positions[STREAM_EFFECTS],
               .number = position_number(pairing),
               .arguments = read_all(pairing->e, call->uses.items + 1, count),
               .registers = registers_of(m->arena, call->uses.items + 1, count)};
  if (!site.callee)
    site.pointer = read_all(pairing->e, call->uses.items, 1)[0];
  copy_contents(m, call->signature->parameters, site.arguments);
  const Memory *memory = m->memory;
  m->positions[STREAM_EFFECTS] = site.number;
  if (!m->failure)
    execute_instruction(pairing->e, call);
  if (!m->failure && m->events.count == first_event) {
    m->positions[STREAM_EFFECTS] = site.from;
    return;
  }
  if (m->events.count != first_event + 1)
    machine_fail(m, "a call with several effects");
  if (m->failure)
    return;
  site.event = first_event;
  site.results = m->trace.items[m->trace.count - 1].results;
  site.changes_memory = m->memory != memory;
  site.returns = m->path == site.guard
                     ? t_bool(g, true)
                     : t_not(g, term_apply(g, "call.stops", false, 1, site.number));
  m->events.items[first_event].data = (Value){.count = 0};
  m->positions[STREAM_EFFECTS] = t_add_const(g, site.number, 1);
  PUSH(m->arena, pairing->sites, site);
}

static void approach(Pairing *pairing, uint32_t block, Term guard) {
  if (!term_is_zero(pairing->g, guard) && block < pairing->before->function->blocks.count)
    PUSH(pairing->g->arena, pairing->approaches[block],
         {guard, pairing->before->positions[STREAM_EFFECTS], NULL});
}

static void run_instruction(Execution *e, const Instruction *instruction) {
  Pairing *pairing = e->context;
  Machine *m = e->m;
  const Block *block = &m->function->blocks.items[e->block];
  Approaches *approaches = &pairing->approaches[e->block];
  if (instruction == block->instructions.items + phi_count(m->function, e->block) &&
      approaches->count) {
    m->positions[STREAM_EFFECTS] = approaches_join(m->g, *approaches, 0).position;
    *approaches = (Approaches){0};
  }
  uint32_t first_event = m->events.count;
  Term position = m->positions[STREAM_EFFECTS], path = m->path;
  if (is_opcode(instruction, "RETURN")) {
    note_return(pairing, instruction);
  } else if (is_opcode(instruction, "CALL")) {
    note_call(pairing, instruction);
  } else {
    execute_instruction(e, instruction);
    m->positions[STREAM_EFFECTS] = position_after(m, first_event, position, path);
  }
  if (instruction + 1 < block->instructions.items + block->instructions.count)
    return;
  EACH (jump, m->jumps)
    approach(pairing, jump->block, jump->condition);
  if (!m->returned)
    approach(pairing, e->block + 1, m->path);
}

void source_run(Pairing *pairing) {
  Execution *e = pairing->e;
  pairing->approaches = NEW(pairing->g->arena, Approaches, e->m->function->blocks.count);
  e->count_on = !pairing->plan.only_trips;
  e->run_instruction = run_instruction;
  e->context = pairing;
  execute_region(e, NULL);
  if ((e->m->events.count - pairing->sites.count) >> POSITION_SHIFT)
    machine_fail(e->m, "more than %d volatile bytes and other effects", 1 << POSITION_SHIFT);
}
