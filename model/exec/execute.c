// Control flow: edges, phis and regions. Single instructions are in instruction.c.
#include "model/exec/execute.h"

#include "model/exec/banks.h"
#include "model/ops/control.h"
#include "model/state/wave.h"

#include <string.h>

enum { MAX_STEPS = 1 << 20 };

bool is_phi(const Instruction *instruction) {
  return !strcmp(instruction->opcode, "G_PHI") || !strcmp(instruction->opcode, "PHI");
}

uint32_t phi_count(const Function *function, uint32_t block) {
  const Block *target = &function->blocks.items[block];
  uint32_t phis = 0;
  while (phis < target->instructions.count && is_phi(&target->instructions.items[phis]))
    phis++;
  return phis;
}

static Term current_exec(const Machine *m) { return m->wave ? m->wave->exec : 0; }

static void bind_argument(Execution *e, uint32_t index) {
  Machine *m = e->m;
  Graph *g = m->g;
  Argument argument = m->function->arguments.items[index];
  Type type = m->function->registers.items[argument.reg].type;
  // Arguments correspond by position, under the names that `before` gives them.
  const Function *namer = m->reference ? m->reference->function : m->function;
  const Argument *named = &namer->arguments.items[index];
  const char *name = namer->registers.items[named->reg].name;
  Input input = {name, machine_leaf(m, name, type_size(type)), 0, argument.reg};
  if (!named->noundef)
    input.poison = poison_mask(g, name, type_elements(type));
  machine_note_input(m, input);
  Value value = value_new(g, type);
  for (uint32_t i = 0; i < value.count; i++)
    value.at[i] = (Element){t_extract(g, input.bits, i * type.bits, type.bits),
                            input.poison ? t_extract(g, input.poison, i, 1) : t_bool(g, false)};
  if (argument.noundef)
    machine_require(m, value_whole(g, value).poison, "poison where noundef is promised");
  e->slots[argument.reg] = (RegisterSlot){.latest = value, .merged = value};
}

static bool same_arguments(const Function *a, const Function *b) {
  bool same = a->arguments.count == b->arguments.count;
  for (uint32_t i = 0; same && i < a->arguments.count; i++)
    same = type_equal(a->registers.items[a->arguments.items[i].reg].type,
                      b->registers.items[b->arguments.items[i].reg].type);
  return same;
}

Execution *execution_new(Machine *m, uint32_t trips) {
  const Function *function = m->function;
  Execution *e = NEW(m->arena, Execution, 1);
  *e = (Execution){.m = m,
                   .flow = flow_of(m->arena, function),
                   .slots = NEW(m->arena, RegisterSlot, function->registers.count),
                   .waiting = NEW(m->arena, Edges, function->blocks.count),
                   .trips = trips,
                   .count_on = true,
                   .run_instruction = execute_instruction,
                   .run_loop = unroll_loop};
  if (function->unsupported)
    machine_fail(m, "%s", function->unsupported);
  if (function->past_ssa)
    machine_fail(m, "code that is not in SSA form");
  if (e->flow.irreducible)
    machine_fail(m, "a loop with several entries");
  if (m->reference && !same_arguments(function, m->reference->function))
    machine_fail(m, "functions with different arguments");
  EACH (reg, function->registers)
    if (reg->type.scalable)
      machine_fail(m, "scalable vectors");
  for (uint32_t i = 0; !m->failure && i < function->arguments.count; i++)
    bind_argument(e, i);
  if (function->blocks.count)
    PUSH(m->arena, e->waiting[0], {m->path, NULL, current_exec(m)});
  return e;
}

Value incoming_value(Execution *e, const Instruction *phi) {
  for (uint32_t i = 0; phi->defs.count == 1 && i + 1 < phi->uses.count; i += 2) {
    const Operand *from = &phi->uses.items[i + 1];
    if (from->kind != OPERAND_BLOCK || from->index != e->block)
      continue;
    Value value = execution_read(e, &phi->uses.items[i], 0, NO_REGISTER);
    if (value.count)
      return e->m->wave ? banks_move(e->m, phi->defs.items, &phi->uses.items[i], value) : value;
  }
  machine_fail(e->m, "a phi without a value for one of its predecessors");
  return (Value){.count = 0};
}

static void take_edge(Execution *e, Jump jump) {
  Machine *m = e->m;
  if (term_is_zero(m->g, jump.condition))
    return;
  const Block *target = &m->function->blocks.items[jump.block];
  uint32_t phis = phi_count(m->function, jump.block);
  Edge edge = {jump.condition, NEW(m->arena, Value, phis), current_exec(m)};
  m->path = jump.condition;
  for (uint32_t i = 0; i < phis; i++) {
    m->instruction = &target->instructions.items[i];
    edge.phis[i] = incoming_value(e, m->instruction);
  }
  PUSH(m->arena, e->waiting[jump.block], edge);
}

static Value joined_phi(Machine *m, Edges edges, uint32_t position) {
  Value value = {.count = 0};
  EACH (edge, edges) {
    if (!edge->phis ||
        (value.count && value_width(m->g, value) != value_width(m->g, edge->phis[position]))) {
      machine_malformed(m, "its values do not fit");
      break;
    }
    value = value.count ? value_ite(m->g, edge->condition, edge->phis[position], value)
                        : edge->phis[position];
  }
  Type type = register_type(m, m->instruction->defs.items[0].index);
  bool fits = type.bits && value.count && type_size(type) == value_width(m->g, value);
  return fits ? value_cast(m->g, value, type) : value;
}

Edge execution_take_edges(Execution *e, uint32_t block) {
  Machine *m = e->m;
  Edges edges = e->waiting[block];
  uint32_t phis = phi_count(m->function, block);
  e->block = block;
  Edge joined = {t_bool(m->g, false), NEW(m->arena, Value, phis), edges.items[0].exec};
  e->waiting[block] = (Edges){0};
  EACH (edge, edges) {
    joined.condition = t_or(m->g, joined.condition, edge->condition);
    if (m->wave)
      joined.exec = t_ite(m->g, edge->condition, edge->exec, joined.exec);
  }
  for (uint32_t i = 0; i < phis && !m->failure; i++) {
    m->instruction = &m->function->blocks.items[block].instructions.items[i];
    if (m->instruction->defs.count != 1 || m->instruction->defs.items[0].kind != OPERAND_VIRTUAL)
      machine_malformed(m, "it defines no virtual register");
    else
      joined.phis[i] = joined_phi(m, edges, i);
  }
  return joined;
}

void execute_phi(Execution *e, const Instruction *phi, Value *value) {
  Machine *m = e->m;
  *value = moved_with_flags(m, phi->flags, *value);
  execution_define(e, &phi->defs.items[0], *value, NO_REGISTER);
  if (m->undefs.count && phi->defs.items[0].kind == OPERAND_VIRTUAL)
    e->slots[phi->defs.items[0].index].definedness = DERIVED_FROM_UNDEF;
  PUSH(m->arena, m->trace, {phi, m->path, value, .accesses = m->accesses.count});
}

static bool falls_through(const Execution *e, const Block *block) {
  EACH (successor, block->successors)
    if (*successor == e->block + 1)
      return !e->m->returned;
  return false;
}

static bool has_return(const Machine *m) {
  EACH (block, m->function->blocks) {
    uint32_t count = block->instructions.count;
    const Operation *last =
        count ? operation_find(block->instructions.items[count - 1].opcode, m->setting->target)
              : NULL;
    if (last &&
        (last->whole == return_operands || (last->whole == call && last->parameter == TAIL_CALL)))
      return true;
  }
  return false;
}

// MIR spells `unreachable` as a block that just ends. But LLVM's tests end so too: those have no
// return at all, or leave a result in a register.
static void end_without_return(Machine *m, uint32_t first_write) {
  bool leaves_result =
      m->writes.count > first_write && m->writes.count > m->file.writes_before_call;
  if (!m->function->is_ir && !leaves_result && has_return(m))
    reach_dead_end(m, "a block that ends without a return");
}

static void run_block(Execution *e, uint32_t index) {
  Machine *m = e->m;
  const Block *block = &m->function->blocks.items[index];
  Edge entry = execution_take_edges(e, index);
  m->path = entry.condition;
  m->jumps.count = 0;
  m->returned = false;
  if (m->wave)
    m->wave->exec = entry.exec;
  bool among_phis = true;
  uint32_t first_write = m->writes.count;
  for (uint32_t i = 0; i < block->instructions.count && !m->failure; i++) {
    m->instruction = &block->instructions.items[i];
    among_phis = among_phis && is_phi(m->instruction);
    if (++e->steps > MAX_STEPS)
      machine_fail(m, "more than %d instructions to run", MAX_STEPS);
    else if (among_phis)
      execute_phi(e, m->instruction, &entry.phis[i]);
    else
      e->run_instruction(e, m->instruction);
  }
  if (falls_through(e, block))
    machine_jump(m, t_bool(m->g, true), index + 1);
  else if (!m->returned && !term_is_zero(m->g, m->path))
    end_without_return(m, first_write);
  if (m->wave)
    m->wave->exit = t_ite(m->g, m->path, m->wave->exec, m->wave->exit);
  for (uint32_t i = 0; i < m->jumps.count && !m->failure; i++)
    take_edge(e, m->jumps.items[i]);
}

void execute_region(Execution *e, const Loop *loop) {
  EACH (block, e->flow.order) {
    const Loop *inner = e->flow.loop_of[*block];
    if (e->m->failure || !e->waiting[*block].count)
      continue;
    if (inner == loop)
      run_block(e, *block);
    else if (inner && inner->parent == loop && inner->header == *block)
      e->run_loop(e, inner);
  }
  // A jump that the flow analysis missed must not drop a path.
  for (uint32_t block = 0; !loop && block < e->m->function->blocks.count; block++)
    if (e->waiting[block].count)
      machine_fail(e->m, "a jump to a block that is not a successor");
}
