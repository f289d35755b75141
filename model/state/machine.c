// The machine's bookkeeping: failures, undefined behaviour, arbitrary choices and inputs.
#include "model/state/machine.h"

#include "model/state/lanes.h"
#include "model/state/spread.h"
#include "model/state/wave.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Choosing again at each use can double a term with each instruction.
enum { MAX_UNDEFS = 1 << 14 };

Machine *machine_new(Graph *g, const Setting *setting, const Function *function,
                     const Function *counterpart, const Machine *reference) {
  Machine *m = NEW(g->arena, Machine, 1);
  Term no = t_bool(g, false), start = t_zero(g, POSITION_WIDTH);
  FloatMode mode = function->mode;
  *m = (Machine){
      .g = g,
      .arena = g->arena,
      .setting = setting,
      .function = function,
      .counterpart = counterpart,
      .reference = reference,
      .side = reference ? ROLE_AFTER : ROLE_BEFORE,
      .poison_is_real = !function->is_assembly,
      .keeps_spreads = reference && !function->is_ir && !setting->strict_poison,
      .path = t_bool(g, true),
      .mode = {t_bool(g, mode.flush_f32_inputs), t_bool(g, mode.flush_f32_outputs),
               t_bool(g, mode.flush_other_inputs), t_bool(g, mode.flush_other_outputs)},
      .lanes = reference ? reference->lanes : NEW(g->arena, Lanes, 1),
      .world = reference ? reference->world : NEW(g->arena, World, 1),
      .positions = {start, start},
      .resource_state = start,
      .possible = t_bool(g, true),
      .exits = {no, no, no, no},
      .file = {.target = setting->target},
      .unfinished = no,
      .endless = no,
      .taken = NEW(g->arena, bool, function->facts.count),
      .choice_counts = NEW(g->arena, uint32_t, function->registers.count + 1),
      .holds_float = NEW(g->arena, bool, function->registers.count + 1),
  };
  return m;
}

void machine_fail(Machine *m, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!m->failure)
    m->failure = arena_vprintf(m->arena, format, arguments);
  va_end(arguments);
}

void machine_malformed(Machine *m, const char *cause) {
  m->malformed |= !m->failure;
  machine_fail(m, "%s: %s", m->instruction->opcode, cause);
}

void machine_assume(Machine *m, const char *assumption) {
  strings_add(m->arena, &m->assumes, assumption);
}

const Target *machine_target(Machine *m, const char *what) {
  if (!m->setting->target)
    machine_fail(m, "%s on an unknown target", what);
  return m->setting->target;
}

void machine_jump(Machine *m, Term condition, uint32_t block) {
  if (!term_is_const(m->g, condition))
    PUSH(m->arena, m->branches, condition);
  PUSH(m->arena, m->jumps, {block, t_and(m->g, m->path, condition)});
  m->path = t_and(m->g, m->path, t_not(m->g, condition));
}

void machine_leave(Machine *m, Exit exit) {
  m->exits[exit] = t_or(m->g, m->exits[exit], m->path);
  m->returned = true;
}

static void add_caveat(Machine *m, Caveats *caveats, Term condition, const char *cause) {
  Term here = t_and(m->g, m->path, condition);
  if (!term_is_zero(m->g, here))
    PUSH(m->arena, *caveats, {here, cause});
}

void machine_undefined(Machine *m, Term condition, const char *cause) {
  add_caveat(m, &m->undefined, condition, cause);
}

void machine_doubt(Machine *m, Term condition, const char *cause) {
  add_caveat(m, &m->doubts, condition, cause);
}

void machine_require(Machine *m, Term poison, const char *cause) {
  if (m->poison_is_real)
    machine_undefined(m, poison, cause);
}

Term caveats_any(Graph *g, Caveats caveats) {
  Term any = t_bool(g, false);
  EACH (caveat, caveats)
    any = t_or(g, any, caveat->condition);
  return any;
}

// A choice is named for the register being defined, so that a replay finds it again.
Term machine_choice(Machine *m, uint32_t width) {
  const Instruction *at = m->instruction;
  bool named = at && at->defs.count && at->defs.items[0].kind == OPERAND_VIRTUAL;
  uint32_t reg = named ? at->defs.items[0].index : m->function->registers.count;
  const char *name =
      arena_printf(m->arena, "%s.%s.%u", m->side == ROLE_BEFORE ? "before" : "after",
                   named ? m->function->registers.items[reg].name : "use", m->choice_counts[reg]++);
  return term_leaf(m->g, m->side, name, width);
}

Term machine_liberty(Machine *m) {
  Term choice = machine_choice(m, 1);
  m->g->leaves.items[term_node(m->g, choice).aux].is_liberty =
      m->counterpart && m->counterpart->is_assembly;
  return choice;
}

Term machine_undef(Machine *m, uint32_t width) {
  Term choice = machine_choice(m, width);
  if (m->undefs.count >= MAX_UNDEFS)
    machine_fail(m, "too many uses of undefined values");
  PUSH(m->arena, m->undefs, choice);
  return choice;
}

Term machine_frozen(Machine *m, uint32_t width) {
  Term choice = machine_choice(m, width);
  PUSH(m->arena, m->frozen, choice);
  return choice;
}

static int compare_terms(const void *a, const void *b) {
  Term x = *(const Term *)a, y = *(const Term *)b;
  return (x > y) - (x < y);
}

Value machine_refresh(Machine *m, Value value, bool freeze) {
  if (!m->undefs.count || m->failure)
    return value;
  Graph *g = m->g;
  Terms roots = value_terms(g, value), from = {0}, to = {0};
  Terms cone = term_cone(g, m->arena, roots.items, roots.count);
  EACH (t, cone)
    if (term_op(g, *t) == T_LEAF &&
        bsearch(t, m->undefs.items, m->undefs.count, sizeof *t, compare_terms))
      PUSH(m->arena, from, *t);
  if (!from.count)
    return value;
  EACH (t, from)
    PUSH(m->arena, to, (freeze ? machine_frozen : machine_undef)(m, term_width(g, *t)));
  term_substitute(g, roots.items, roots.count, from.items, to.items, from.count);
  return value_from_terms(g, value, roots.items);
}

Element machine_violate(Machine *m, Element element, Term condition) {
  Graph *g = m->g;
  if (m->poison_is_real || term_is_zero(g, condition))
    return element_taint(g, element, condition);
  return element_of(
      g, t_ite(g, condition, machine_choice(m, term_width(g, element.bits)), element.bits));
}

Term machine_leaf(Machine *m, const char *name, uint32_t width) {
  EACH (pin, m->pins)
    if (pin->value.width == width && !strcmp(pin->name, name))
      return term_constant(m->g, pin->value);
  if (m->wave && is_lane_register(name))
    return wave_free_value(m, name, width);
  return term_leaf(m->g, ROLE_INPUT, name, width);
}

void machine_note_input(Machine *m, Input input) {
  EACH (known, m->inputs)
    if (!strcmp(known->name, input.name)) {
      if (term_width(m->g, input.bits) > term_width(m->g, known->bits))
        *known = input;
      return;
    }
  PUSH(m->arena, m->inputs, input);
}

Term machine_input(Machine *m, const char *name, uint32_t width) {
  Term leaf = term_leaf(m->g, ROLE_INPUT, name, width);
  machine_note_input(m, (Input){name, leaf, 0, NO_REGISTER});
  return leaf;
}

Term poison_mask(Graph *g, const char *input, uint32_t count) {
  return term_leaf(g, ROLE_INPUT, arena_printf(g->arena, "poison(%s)", input), count);
}
