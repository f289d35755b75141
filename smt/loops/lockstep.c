// Runs one arbitrary trip of a loop that both sides have. The linked phis and memory are observed
// on entry, forgotten, and observed again on the way back to the header, where the path ends. If
// `after` refines `before` at those points and at the exits, it does so for any number of trips,
// and takes just as many.
#include "model/exec/banks.h"
#include "model/memory/memory.h"
#include "model/state/events.h"
#include "model/state/wave.h"
#include "smt/loops/proof.h"

#include <stdlib.h>
#include <string.h>

// One side of a pair, while it runs.
typedef struct {
  Execution *e;
  Machine *m;
  Graph *g;
  const Loop *loop;
  LoopPair *pair;
  int side;
  const char *name;
} Cut;

static Element field_of(Graph *g, const Value *phis, Field field, uint32_t width) {
  Element element = phis[field.phi].at[field.element];
  return (Element){t_extract(g, element.bits, field.low, width), element.poison};
}

static Value linked_fields(const Cut *c, const Value *phis) {
  Value fields = {.at = NEW(c->m->arena, Element, c->pair->links.count)};
  EACH (link, c->pair->links)
    fields.at[fields.count++] = field_of(c->g, phis, link->field[c->side], link->width);
  return fields;
}

static bool is_undef(const Machine *m, Term leaf) {
  EACH (undef, m->undefs)
    if (*undef == leaf)
      return true;
  return false;
}

static void collect_choices(const Cut *c, Value value) {
  Element whole = value_whole(c->g, value);
  Term roots[] = {whole.bits, whole.poison};
  Terms cone = term_cone(c->g, c->m->arena, roots, COUNT_OF(roots));
  EACH (t, cone) {
    Node node = term_node(c->g, *t);
    bool is_new = node.op == T_LEAF && c->g->leaves.items[node.aux].role == ROLE_BEFORE &&
                  !is_undef(c->m, *t);
    EACH (known, c->pair->fixed_choices)
      is_new = is_new && *known != *t;
    if (is_new)
      PUSH(c->m->arena, c->pair->fixed_choices, *t);
  }
}

// The choice that `after` makes for the register of the same name, if it makes one.
static Term twin_choice(Graph *g, Term choice) {
  const char *name = g->leaves.items[term_node(g, choice).aux].name;
  return term_leaf(g, ROLE_AFTER, arena_printf(g->arena, "after%s", name + strlen("before")),
                   term_width(g, choice));
}

static Value with_twin_choices(const Cut *c, Value value) {
  Terms choices = c->pair->fixed_choices, twins = {0};
  if (!choices.count || !value.count)
    return value;
  EACH (choice, choices)
    PUSH(c->m->arena, twins, twin_choice(c->g, *choice));
  value.at = arena_copy(c->m->arena, value.at, value.count * sizeof *value.at);
  for (Element *x = value.at; x < value.at + value.count; x++) {
    Term roots[] = {x->bits, x->poison};
    term_substitute(c->g, roots, COUNT_OF(roots), choices.items, twins.items, choices.count);
    *x = (Element){roots[0], roots[1]};
  }
  return value;
}

static bool enters_from_outside(const Cut *c, const Instruction *instruction, const Operand *used) {
  const Operand *from = used + 1;
  return is_phi(instruction) && from < instruction->uses.items + instruction->uses.count &&
         from->kind == OPERAND_BLOCK && !c->loop->contains[from->index];
}

// The query lets `before` choose anew for each state, but what it chose ahead of the loop must suit
// every trip. So the choices that the loop reads are fixed, to those of `after`.
static void fix_choices(const Cut *c, const Value *entering) {
  Execution *e = c->e;
  c->pair->fixed_choices = (Terms){0};
  EACH (counter, c->pair->counters[BEFORE])
    if (!counter->dropped)
      collect_choices(c, entering[counter->phi]);
  Instructions body = loop_instructions(c->m->arena, c->m->function, c->loop);
  EACH (instruction, body)
    EACH (used, (*instruction)->uses) {
      const RegisterSlot *slot = used->kind == OPERAND_VIRTUAL ? &e->slots[used->index] : NULL;
      if (slot && slot->merged.count && !enters_from_outside(c, *instruction, used))
        collect_choices(c, slot->merged);
    }
  for (uint32_t reg = 0; reg < c->m->function->registers.count; reg++) {
    e->slots[reg].latest = with_twin_choices(c, e->slots[reg].latest);
    e->slots[reg].merged = with_twin_choices(c, e->slots[reg].merged);
  }
}

// The number of a choice that was made for the register, or -1 if it was made for another.
static long choice_number(const Machine *m, Term choice, uint32_t reg) {
  const Function *function = m->function;
  const char *name = m->g->leaves.items[term_node(m->g, choice).aux].name;
  const char *prefix =
      arena_printf(m->arena, "before.%s.",
                   reg < function->registers.count ? function->registers.items[reg].name : "use");
  const char *number = strrchr(name, '.') + 1;
  return starts_with(name, prefix) && number == name + strlen(prefix) ? strtol(number, NULL, 10)
                                                                      : -1;
}

// A twin that `after` has not chosen by now must not be chosen later, perhaps anew in each trip. It
// is then free to be the value that the register already has.
static void reserve_twins(const Cut *c) {
  Machine *m = c->m;
  uint32_t registers = m->function->registers.count;
  EACH (choice, c->pair->fixed_choices)
    for (uint32_t reg = 0; reg <= registers; reg++) {
      long number = choice_number(m, *choice, reg);
      if (number < (long)m->choice_counts[reg])
        continue;
      m->choice_counts[reg] = (uint32_t)number + 1;
      Value value = reg < registers ? c->e->slots[reg].merged : (Value){.count = 0};
      if (value.count && value_width(c->g, value) == term_width(c->g, *choice))
        m->possible = t_and(c->g, m->possible,
                            t_eq(c->g, twin_choice(c->g, *choice), value_whole(c->g, value).bits));
    }
}

static void observe_entry(const Cut *c, const Value *entering) {
  Machine *m = c->m;
  Value parts[] = {linked_fields(c, entering),
                   {.at = NEW(m->arena, Element, c->pair->fixed_choices.count)}};
  EACH (choice, c->pair->fixed_choices)
    parts[1].at[parts[1].count++] =
        element_of(c->g, c->side == BEFORE ? *choice : twin_choice(c->g, *choice));
  const char *tag = arena_printf(m->arena, "the state on entry to %s", c->name);
  Term position = event_effect(m, tag, 0, value_join(c->g, parts, COUNT_OF(parts)), true);
  m->events.items[m->events.count - 1].sees_private = true;
  memory_forget_all(m, position);
}

static Term any_bits(const Cut *c, const char *name, uint32_t width, bool uniform) {
  if (c->m->wave && !uniform)
    return wave_free_value(c->m, name, width);
  return term_leaf(c->g, ROLE_INPUT, name, width);
}

// A phi of `before` is uniform if `after` holds every bit of it in scalar registers.
static bool is_uniform(const Cut *c, uint32_t phi, uint32_t width) {
  const Block *header = &c->m->function->blocks.items[c->loop->header];
  uint32_t shared = 0;
  EACH (link, c->pair->links)
    if (c->side == BEFORE && link->field[BEFORE].phi == phi && link->uniform)
      shared += link->width;
  return shared == width ||
         is_scalar_register(c->m->function, header->instructions.items[phi].defs.items);
}

static Value any_value(const Cut *c, uint32_t phi, Value like) {
  Machine *m = c->m;
  like.at = arena_copy(m->arena, like.at, like.count * sizeof *like.at);
  for (uint32_t i = 0; i < like.count; i++) {
    const char *name = arena_printf(m->arena, "%s.side%d.phi%u.%u", c->name, c->side, phi, i);
    like.at[i].bits = any_bits(c, name, term_width(c->g, like.at[i].bits),
                               is_uniform(c, phi, value_width(c->g, like)));
    like.at[i].poison = any_bits(c, arena_printf(m->arena, "poison(%s)", name), 1, false);
  }
  return like;
}

static Term counter_at(Graph *g, const Counter *counter, Term trip) {
  uint32_t width = term_width(g, counter->start.bits);
  Term count = t_zext(g, trip, width), step = t_const(g, width, counter->step);
  if (counter->step >> (width - 1))
    return t_sub(g, counter->start.bits, t_mul(g, count, t_neg(g, step)));
  return t_add(g, counter->start.bits, t_mul(g, count, step));
}

// A counter of `before` may have become poison.
static void place_counter(const Cut *c, Counter *counter, Value entering, Element *state) {
  counter->start = (c->side == BEFORE ? with_twin_choices(c, entering) : entering).at[0];
  Term bits = counter_at(c->g, counter, c->pair->trip);
  if (c->side == AFTER)
    *state = (Element){bits, counter->start.poison};
  else
    state->bits = bits;
}

// A linked element is poison only where `before` is: observing any of its fields checks that.
static void place_links(const Cut *c, Field place, Element *state) {
  Graph *g = c->g;
  uint32_t width = term_width(g, state->bits);
  Term poison = 0;
  EACH (link, c->pair->links) {
    Field field = link->field[AFTER];
    if (field.phi != place.phi || field.element != place.element)
      continue;
    Element shared = field_of(g, c->pair->state, link->field[BEFORE], link->width);
    uint32_t end = field.low + link->width;
    Term above = end < width ? t_extract(g, state->bits, end, width - end) : 0;
    Term below = field.low ? t_extract(g, state->bits, 0, field.low) : 0;
    state->bits = t_concat(g, above, t_concat(g, shared.bits, below));
    poison = poison ? t_or(g, poison, shared.poison) : shared.poison;
  }
  if (poison)
    state->poison = poison;
}

static Value *any_state(const Cut *c, const Value *entering) {
  uint32_t count = phi_count(c->m->function, c->loop->header);
  Value *state = NEW(c->m->arena, Value, count);
  for (uint32_t phi = 0; phi < count; phi++) {
    state[phi] = any_value(c, phi, entering[phi]);
    for (uint32_t i = 0; c->side == AFTER && i < state[phi].count; i++)
      place_links(c, (Field){phi, i, 0}, &state[phi].at[i]);
  }
  EACH (counter, c->pair->counters[c->side])
    if (!counter->dropped)
      place_counter(c, counter, entering[counter->phi], state[counter->phi].at);
  return state;
}

static Term counts_on(const Cut *c, const Counter *counter, Element next) {
  Graph *g = c->g;
  Term right = t_eq(g, next.bits, counter_at(g, counter, t_add_const(g, c->pair->trip, 1)));
  if (c->side == BEFORE)
    return t_or(g, next.poison, right);
  return t_or(g, counter->start.poison, t_and(g, right, t_not(g, next.poison)));
}

// The state is one value in each trip, while an undef could be another at each use.
static void note_carried_undef(const Cut *c, const Value *phis) {
  Machine *m = c->m;
  for (uint32_t i = 0; i < phi_count(m->function, c->loop->header); i++) {
    Term bits = value_whole(c->g, phis[i]).bits;
    Terms cone = m->undefs.count ? term_cone(c->g, m->arena, &bits, 1) : (Terms){0};
    EACH (t, cone)
      if (term_op(c->g, *t) == T_LEAF && is_undef(m, *t))
        machine_assume(m, "undef bits that a loop carries are the same at each use in a trip");
  }
}

static void observe_repeat(const Cut *c, Edge entry) {
  Machine *m = c->m;
  Edge back = execution_take_edges(c->e, c->loop->header);
  if (m->failure)
    return;
  if (back.exec != entry.exec)
    machine_fail(m, "a loop that changes the exec mask");
  m->path = back.condition;
  event_effect(m, arena_printf(m->arena, "the state after a trip of %s", c->name), 0,
               linked_fields(c, back.phis), false);
  EACH (counter, c->pair->counters[c->side])
    if (!counter->dropped)
      counter->holds = t_or(c->g, t_not(c->g, back.condition),
                            counts_on(c, counter, back.phis[counter->phi].at[0]));
  if (c->side == BEFORE)
    c->pair->repeats = back.condition;
  else
    note_carried_undef(c, back.phis);
}

static bool reads_written_register(const Cut *c) {
  Instructions body = loop_instructions(c->m->arena, c->m->function, c->loop);
  EACH (instruction, body)
    EACH (used, (*instruction)->uses)
      if (used->kind == OPERAND_PHYSICAL && !starts_with(used->text, WAVE_EXEC) &&
          (c->m->file.changes || c->m->file.has_clobbers))
        return true;
  return false;
}

// Only phis, shared memory and buffers are forgotten, so nothing else may change.
static void check_frame(const Cut *c, const Machine *entry) {
  Machine *m = c->m;
  if (m->file.changes != entry->file.changes || reads_written_register(c))
    machine_fail(m, "a loop that uses physical registers");
  if (memcmp(m->mode, entry->mode, sizeof m->mode) != 0)
    machine_fail(m, "a loop that changes the mode");
}

static void begin_pair(const Cut *c, Edge entry) {
  LoopPair *pair = c->pair;
  fix_choices(c, entry.phis);
  pair->trip = term_leaf(c->g, ROLE_INPUT, arena_printf(c->m->arena, "trip of %s", c->name),
                         pair->trip_width);
  pair->reached = entry.condition;
  pair->repeats = t_bool(c->g, false);
  pair->first_term = c->g->nodes.count;
  pair->trace_start = c->m->trace.count;
}

void run_in_lockstep(Execution *e, const Loop *loop) {
  Machine *m = e->m;
  Induction *induction = e->context;
  Cut c = {e, m, m->g, loop, induction_pair(induction, m, loop), side_of(m), NULL};
  Edge entry = execution_take_edges(e, loop->header);
  if (!c.pair || (c.side == AFTER && !c.pair->trip))
    machine_fail(m, "a loop that only one side has");
  if (m->failure || !c.pair)
    return;
  c.name = arena_printf(m->arena, "loop %u", (unsigned)(c.pair - induction->pairs.items) + 1);
  m->path = entry.condition;
  if (c.side == BEFORE)
    begin_pair(&c, entry);
  if (c.side == AFTER) {
    note_carried_undef(&c, entry.phis);
    reserve_twins(&c);
  }
  observe_entry(&c, entry.phis);
  Machine at_entry = *m;
  Value *state = any_state(&c, entry.phis);
  PUSH(m->arena, e->waiting[loop->header], {entry.condition, state, entry.exec});
  execute_region(e, loop);
  if (c.side == BEFORE) {
    c.pair->state = state;
    c.pair->trace_end = m->trace.count;
  }
  if (!m->failure && e->waiting[loop->header].count)
    observe_repeat(&c, entry);
  check_frame(&c, &at_entry);
}

void check_counters(Induction *induction, Machine *m) {
  EACH (pair, induction->pairs)
    EACH (counter, pair->counters[side_of(m)])
      if (counter->holds && !induction_shows_on(induction, m, t_bool(m->g, true), counter->holds)) {
        counter->dropped = induction->revised = true;
        machine_fail(m, "a counter does not keep its step");
      }
}
