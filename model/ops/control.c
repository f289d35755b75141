// Branches, returns and calls. A phi belongs to the edge that it is on, so model/exec runs it.
#include "model/ops/control.h"

#include "model/memory/memory.h"
#include "model/memory/object.h"
#include "model/ops/linkage.h"
#include "model/state/events.h"

#include <string.h>

void do_nothing(Step *s) { (void)s; }

static void jump_to(Step *s, Term condition, uint32_t index) {
  if (s->instruction->uses.count == index + 1 && operand(s, index)->kind == OPERAND_BLOCK)
    machine_jump(s->m, condition, operand(s, index)->index);
  else
    machine_malformed(s->m, "it names no block");
}

static void branch(Step *s) { jump_to(s, t_bool(s->g, true), 0); }

// In IR, a value that could differ from one use to the next is no better than poison here.
static void require_defined(Step *s, Value value, const char *cause) {
  Element whole = value_whole(s->g, value);
  machine_require(s->m, whole.poison, cause);
  if (s->m->function->is_ir) {
    Term again = value_whole(s->g, machine_refresh(s->m, value, false)).bits;
    machine_undefined(s->m, t_ne(s->g, whole.bits, again), cause);
  }
}

static void branch_if(Step *s) {
  Element condition = boolean_read(s->m, s->in[0].type, s->in[0].at[0]);
  require_defined(s, value_scalar(s->g, condition), "branch on poison");
  jump_to(s, condition.bits, 1);
}

static void table_address(Step *s) {
  s->out[0].at[0] = element_of(s->g, machine_choice(s->m, s->out[0].type.bits));
}

// The reader has appended the table's blocks.
static void branch_by_table(Step *s) {
  enum { INDEX = 2, FIRST_BLOCK };
  uint32_t count = s->instruction->uses.count;
  if (count <= FIRST_BLOCK || s->in[INDEX].count != 1) {
    machine_malformed(s->m, "it has no index or no blocks");
    return;
  }
  Term index = s->in[INDEX].at[0].bits;
  require_defined(s, s->in[INDEX], "branch on poison");
  machine_undefined(s->m, t_not(s->g, t_below(s->g, index, count - FIRST_BLOCK)),
                    "an index past the jump table");
  for (uint32_t i = FIRST_BLOCK; i < count; i++)
    machine_jump(s->m, t_below(s->g, index, i - FIRST_BLOCK + 1), operand(s, i)->index);
  s->m->returned = true;
}

static void no_undef(Step *s) { require_defined(s, s->in[0], "poison where noundef is promised"); }

static void assume(Step *s) {
  require_defined(s, s->in[0], "an assumption that is poison");
  machine_undefined(s->m, t_is_zero(s->g, s->in[0].at[0].bits), "an assumption that is false");
}

// The program may end at a volatile store, which is then not excused.
void reach_dead_end(Machine *m, const char *cause) {
  const Event *last = m->events.count ? &m->events.items[m->events.count - 1] : NULL;
  if (m->side == ROLE_BEFORE && last && last->size && last->data.count && last->guard == m->path)
    machine_fail(m, "a volatile store ahead of unreachable");
  machine_undefined(m, t_bool(m->g, true), cause);
}

static void unreachable(Step *s) {
  reach_dead_end(s->m, "unreachable");
  s->m->returned = true;
}

enum { NEVER_RETURNS = 1 };

static void trap(Step *s) {
  Value code = {.count = 0};
  if (s->instruction->uses.count)
    code = value_of(s->g, t_const(s->g, 64, immediate(s, 0)));
  event_effect(s->m, s->operation->opcode, 0, code, true);
  const Target *target = s->m->setting->target;
  if (target && target->traps_may_be_silent)
    machine_doubt(s->m, t_bool(s->g, true), "a trap, which may have no handler");
  if (parameter(s) == NEVER_RETURNS)
    s->m->path = t_bool(s->g, false);
}

static void lifetime(Step *s) { mark_lifetime(s->m, parameter(s)); }

static uint32_t operand_count(const Instruction *instruction) {
  return instruction->uses.count + instruction->implicit_uses.count;
}

static const Operand *any_operand(const Instruction *instruction, uint32_t index) {
  uint32_t explicit_count = instruction->uses.count;
  return index < explicit_count ? &instruction->uses.items[index]
                                : &instruction->implicit_uses.items[index - explicit_count];
}

void observe_operands(Step *s) {
  Machine *m = s->m;
  for (uint32_t i = 0; i < operand_count(s->instruction); i++) {
    const Operand *used = any_operand(s->instruction, i);
    if (!s->in[i].count || used->undef)
      continue;
    if (used->kind == OPERAND_PHYSICAL)
      event_use(m, used->text, used->text, s->in[i], NO_REGISTER);
    else
      event_use(m, "",
                m->function->is_ir ? "return" : m->function->registers.items[used->index].name,
                s->in[i], used->index);
  }
}

void return_operands(Step *s) {
  observe_operands(s);
  machine_leave(s->m, (Exit)parameter(s));
}

static const char *callee_of(const Instruction *instruction) {
  EACH (used, instruction->uses)
    if (used->kind == OPERAND_GLOBAL || used->kind == OPERAND_SYMBOL)
      return used->text;
  return NULL;
}

Strings function_callees(Arena *arena, const Function *function, const Target *target) {
  Strings callees = {0};
  EACH (block, function->blocks)
    EACH (instruction, block->instructions) {
      const char *callee = callee_of(instruction);
      const Operation *operation = callee ? operation_find(instruction->opcode, target) : NULL;
      if (operation && operation->whole == call)
        strings_add(arena, &callees, callee);
    }
  return callees;
}

bool is_callee_of_before(const Machine *m, const char *callee) {
  EACH (name, m->setting->callees)
    if (!strcmp(*name, callee))
      return true;
  return m->side == ROLE_BEFORE;
}

static Term call_result(Step *s, Term position, uint32_t index, uint32_t width) {
  return term_apply(s->g, arena_printf(s->m->arena, "call.result%u.s%u", index, width), false,
                    width, position);
}

static Element returned_element(Step *s, Term position, uint32_t index, uint32_t width) {
  const char *poison = arena_printf(s->m->arena, "call.poison%u", index);
  return (Element){call_result(s, position, index, width),
                   term_apply(s->g, poison, false, 1, position)};
}

// Undefined behaviour that follows a call does not excuse what came before it, since the callee may
// end the program. LLVM knows of some routines that they never do, but a back end keeps a call
// that comes just ahead of `unreachable`.
void allow_no_return(Machine *m, Term position) {
  Term stops = term_apply(m->g, "call.stops", false, 1, position);
  bool is_lowered = m->function->is_ir && m->counterpart && !m->counterpart->is_ir;
  if (!is_lowered || strcmp(m->instruction[1].opcode, "UNREACHABLE") != 0)
    machine_doubt(m, stops, "a call that may not return");
  m->path = t_and(m->g, m->path, t_not(m->g, stops));
}

// The callee sees its operands, the mode and memory, and may answer anything.
static void unknown_call(Step *s, const char *callee) {
  Machine *m = s->m;
  const Instruction *instruction = s->instruction;
  const char *tag = arena_printf(m->arena, "call %s", callee ? callee : "through a pointer");
  uint32_t count = operand_count(instruction);
  Value *data = NEW(m->arena, Value, count + MODE_COUNT);
  for (uint32_t i = 0; i < count; i++) {
    const Operand *used = any_operand(instruction, i);
    data[i] = s->in[i];
    if (used->kind == OPERAND_IMMEDIATE)
      data[i] = value_of(s->g, t_signed(s->g, 64, used->immediate));
    else if (used->kind == OPERAND_CONSTANT)
      data[i] = value_of(s->g, term_constant(s->g, used->bits));
  }
  for (int bit = 0; bit < MODE_COUNT; bit++)
    data[count + (uint32_t)bit] = value_of(s->g, m->mode[bit]);
  // LLVM takes that for undefined behaviour, though LangRef does not say so.
  if (!callee && s->in[0].count && term_is_zero(s->g, s->in[0].at[0].bits))
    machine_doubt(m, t_bool(s->g, true), "a call of null");
  Term position = event_effect(m, tag, 0, value_join(s->g, data, count + MODE_COUNT), true);
  memory_forget(m, position);
  m->calls++;
  allow_no_return(m, position);
  uint32_t results = 0;
  for (uint32_t i = 0; i < instruction->defs.count; i++) {
    uint32_t width = s->out[i].type.bits ? s->out[i].type.bits : 64;
    for (uint32_t lane = 0; lane < s->out[i].count; lane++)
      s->out[i].at[lane] = returned_element(s, position, results++, width);
  }
}

void call(Step *s) {
  const char *callee = callee_of(s->instruction);
  if (!s->m->function->is_ir)
    mir_call(s, callee);
  else if (!callee || is_callee_of_before(s->m, callee))
    unknown_call(s, callee);
  else
    machine_fail(s->m, "call to %s", callee);
}

// The second operand is how much of the frame the callee has removed.
static void end_call_frame(Step *s) {
  if (s->instruction->uses.count > 1 && immediate(s, 1))
    machine_fail(s->m, "a callee that removes its arguments from the stack");
}

static const Operation operations[] = {
    {WHOLE("G_BR", "=*", branch, 0)},
    {WHOLE("G_BRCOND", "=x*", branch_if, 0)},
    {WHOLE("G_JUMP_TABLE", "p=*", table_address, 0)},
    {WHOLE("G_BRJT", "=*", branch_by_table, 0)},
    {WHOLE("G_TRAP", "=*", trap, NEVER_RETURNS)},
    {WHOLE("G_DEBUGTRAP", "=*", trap, 0)},
    {WHOLE("LIFETIME_START", "=*", lifetime, true)},
    {WHOLE("LIFETIME_END", "=*", lifetime, false)},
    {WHOLE("G_UBSANTRAP", "=#", trap, NEVER_RETURNS)},
    {WHOLE("G_PREFETCH", "=*", do_nothing, 0)},
    {WHOLE("ADJCALLSTACKDOWN", "=*", do_nothing, 0)},
    {WHOLE("ADJCALLSTACKUP", "=*", end_call_frame, 0)},
    {RETURNS("RETURN")},
    {WHOLE("UNREACHABLE", "=*", unreachable, 0)},
    {CALLS("CALL", PLAIN_CALL)},
    {WHOLE("MARK", "=*", do_nothing, 0)},
    {WHOLE("NOUNDEF", "=a*", no_undef, 0)},
    {WHOLE("llvm.assume", "=x*", assume, 0)},
};

const Family control_family = {"control", NULL, operations, COUNT_OF(operations)};
