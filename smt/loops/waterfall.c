// Replaces a waterfall loop by the trip that serves the observed lane.
//
// The guess is that a lane gets from the loop what it would get if it were alone in the wave. The
// invariant is that exec holds the lanes that still wait, some of those that entered, and that
// every other lane that entered has had that result and those effects once. It is checked on one
// trip from an arbitrary set of waiting lanes. That set shrinks, so the loop ends, and it ends
// empty.
#include "model/exec/banks.h"
#include "model/state/wave.h"
#include "smt/loops/proof.h"

#include <string.h>

// What one trip left behind.
typedef struct {
  Machine machine;
  Wave wave;
  RegisterSlot *slots;
  uint32_t first_executed, first_event;
  Term repeats, exec;
  Edge exit;
  uint32_t exit_block;
  Terms activity; // whether the observed lane took part, for each instruction
} Trip;

typedef struct {
  Execution *e;
  Machine *m;
  Graph *g;
  const Loop *loop;
  Induction *induction;
  Trip alone, any;
  Term premise;       // the invariant, and what is known of the trip's ballots
  Term waiting;       // the mask before the trip
  Term served;        // the observed lane is retired by it
  uint32_t undefined; // how many causes of undefined behaviour came before the loop
  Terms from, to;     // equal wherever it is
} Proof;

static void run_and_watch(Execution *e, const Instruction *instruction) {
  Trip *trip = e->context;
  execute_instruction(e, instruction);
  PUSH(e->m->arena, trip->activity, wave_is_active(e->m));
}

static void take_exit(Proof *p, const Edges *earlier, Trip *trip) {
  Execution *e = p->e;
  uint32_t exits = 0;
  for (uint32_t block = 0; block < p->m->function->blocks.count; block++)
    for (Edges *edges = &e->waiting[block]; edges->count > earlier[block].count; exits++) {
      trip->exit = edges->items[--edges->count];
      trip->exit_block = block;
    }
  if (exits != 1 || phi_count(p->m->function, trip->exit_block))
    machine_fail(p->m,
                 exits ? "a waterfall loop with several ways out" : "the loop has no way out");
}

static void run_trip(Proof *p, Edge start, WaveView view, Trip *trip) {
  Execution *e = p->e, hooks = *e;
  Machine *m = p->m;
  const Function *function = m->function;
  Edges *earlier = arena_copy(m->arena, e->waiting, function->blocks.count * sizeof *earlier);
  *trip = (Trip){.first_executed = m->trace.count, .first_event = m->events.count};
  m->wave->view = view;
  e->context = trip;
  e->run_instruction = run_and_watch;
  PUSH(m->arena, e->waiting[p->loop->header], start);
  execute_region(e, p->loop);
  e->context = hooks.context;
  e->run_instruction = hooks.run_instruction;
  m->wave->view = VIEW_EXACT;
  Edge back = {t_bool(p->g, false), NULL, 0};
  if (!m->failure && e->waiting[p->loop->header].count)
    back = execution_take_edges(e, p->loop->header);
  take_exit(p, earlier, trip);
  if (back.exec && back.exec != trip->exit.exec)
    machine_fail(m, "a waterfall loop with several ways round");
  trip->repeats = back.condition;
  trip->exec = trip->exit.exec;
  trip->machine = *m;
  trip->wave = *m->wave;
  trip->slots = arena_copy(m->arena, e->slots, function->registers.count * sizeof *e->slots);
}

static Edge any_start(Proof *p, Edge entry) {
  Machine *m = p->m;
  uint32_t count = phi_count(m->function, p->loop->header);
  Edge start = {entry.condition, NEW(m->arena, Value, count), p->waiting};
  for (uint32_t i = 0; i < count; i++) {
    const char *name = arena_printf(m->arena, "waterfall.%u.phi%u", p->loop->header, i);
    Element any = {wave_free_value(m, name, value_width(p->g, entry.phis[i])), t_bool(p->g, false)};
    any.poison = wave_free_value(m, arena_printf(m->arena, "%s.poison", name), 1);
    start.phis[i] = value_scalar(p->g, any);
  }
  return start;
}

// The second trip starts from the state that the first did, and makes choices of the same names.
// It only appends to the machine's lists, so that it can be undone.
static void run_both_trips(Proof *p, Edge entry) {
  Machine *m = p->m, start = *m;
  size_t registers = m->function->registers.count;
  RegisterSlot *slots = arena_copy(m->arena, p->e->slots, registers * sizeof *slots);
  uint32_t *choices = arena_copy(m->arena, m->choice_counts, (registers + 1) * sizeof *choices);
  run_trip(p, entry, VIEW_ALONE, &p->alone);
  if (m->failure)
    return;
  memcpy(p->e->slots, slots, registers * sizeof *slots);
  m->choice_counts = choices;
  m->resource_state = start.resource_state;
  memcpy(m->positions, start.positions, sizeof m->positions);
  run_trip(p, any_start(p, entry), VIEW_SKETCH, &p->any);
  if (m->file.changes != start.file.changes || m->accesses.count != start.accesses.count ||
      m->memory != start.memory || memcmp(m->mode, start.mode, sizeof m->mode) != 0)
    machine_fail(m, "a waterfall loop that uses memory, the mode or physical registers");
}

static void require(Proof *p, Term premise, Term claim, const char *failure) {
  if (!p->m->failure &&
      !induction_shows(p->induction, p->g, t_and(p->g, p->premise, premise), claim))
    machine_fail(p->m, "%s", failure);
}

static Term is_within(Graph *g, Term mask, Term bound) {
  return t_is_zero(g, t_and(g, mask, t_not(g, bound)));
}

static Term only_waiting_lanes_run(const Proof *p) {
  Graph *g = p->g;
  Term runs = t_bool(g, false);
  EACH (active, p->any.activity)
    runs = t_or(g, runs, *active);
  return t_or(g, t_not(g, runs), mask_has(g, p->waiting, p->m->wave->lane));
}

static Term trip_is_defined(const Proof *p) {
  Caveats all = p->m->undefined;
  uint32_t first = p->alone.machine.undefined.count;
  Term undefined = t_bool(p->g, false);
  for (uint32_t i = first; i < all.count; i++)
    undefined = t_or(p->g, undefined, all.items[i].condition);
  return t_not(p->g, undefined);
}

// Nothing here assumes that the observed lane is active, so an empty wave is covered too. The
// claims are taken apart only to say which one fails.
static void check_progress(Proof *p, Term path) {
  Graph *g = p->g;
  Machine *m = p->m;
  Term left = p->any.exec, done = t_is_zero(g, left), all = t_bool(g, true);
  const Caveat claims[] = {
      {is_within(g, left, p->waiting), "a trip may enable a lane that was served"},
      {t_or(g, done, t_ne(g, left, p->waiting)), "a trip may retire no lane"},
      {t_and(g, t_eq(g, p->any.exit.condition, done), t_xor(g, p->any.repeats, done)),
       "the loop may not end just when no lane waits"},
      {only_waiting_lanes_run(p), "a lane that does not wait may run"},
      {trip_is_defined(p), "a trip may have undefined behaviour"}};
  for (size_t i = 0; i < COUNT_OF(claims); i++)
    all = t_and(g, all, claims[i].condition);
  bool holds = induction_shows(p->induction, g, p->premise, all);
  for (size_t i = 0; !holds && i < COUNT_OF(claims); i++)
    require(p, t_bool(g, true), claims[i].condition, claims[i].cause);
  for (uint32_t i = p->any.first_executed; i < m->trace.count; i++)
    if (m->trace.items[i].guard != path && m->trace.items[i].instruction->defs.count)
      machine_fail(m, "a waterfall loop with branches inside");
}

static Term simplified(Proof *p, Term t) {
  term_substitute(p->g, &t, 1, p->from.items, p->to.items, p->from.count);
  return t;
}

// Keeps those that hold, which are usually all.
static void try_equalities(Proof *p, Terms from, Terms to) {
  Graph *g = p->g;
  Term premise = t_and(g, p->premise, p->served), all = t_bool(g, true);
  for (uint32_t i = 0; i < from.count; i++)
    all = t_and(g, all, t_eq(g, from.items[i], to.items[i]));
  bool holds = induction_shows(p->induction, g, premise, all);
  for (uint32_t i = 0; i < from.count; i++)
    if (holds || induction_shows(p->induction, g, premise, t_eq(g, from.items[i], to.items[i]))) {
      PUSH(g->arena, p->from, from.items[i]);
      PUSH(g->arena, p->to, to.items[i]);
    }
}

// A lane that is served has the first lane's scalars, and is active until it is retired. With those
// replaced, most results of the two trips are the same terms.
static void find_equalities(Proof *p) {
  Machine *m = p->m;
  Terms from = {0}, to = {0};
  Term remains = mask_has(p->g, p->any.exec, m->wave->lane), previous = 0;
  EACH (active, p->any.activity) {
    if (*active != previous && *active != remains && !term_is_const(p->g, *active)) {
      PUSH(m->arena, from, *active);
      PUSH(m->arena, to, t_bool(p->g, true));
    }
    previous = *active;
  }
  const Executed *alone = &m->trace.items[p->alone.first_executed];
  const Executed *any = &m->trace.items[p->any.first_executed];
  for (; any < m->trace.items + m->trace.count && any->instruction == alone->instruction;
       any++, alone++) {
    if (!any->instruction->defs.count || is_phi(any->instruction) ||
        !is_scalar_register(m->function, any->instruction->defs.items) ||
        any->results->count != alone->results->count)
      continue;
    for (uint32_t i = 0; i < any->results->count; i++)
      if (wave_diverges(m, alone->results->at[i].bits) &&
          !term_is_const(p->g, any->results->at[i].bits)) {
        PUSH(m->arena, from, any->results->at[i].bits);
        PUSH(m->arena, to, alone->results->at[i].bits);
      }
  }
  try_equalities(p, from, to);
}

static Term same_value(Proof *p, Value any, Value alone) {
  Graph *g = p->g;
  Term same = t_bool(g, any.count == alone.count);
  for (uint32_t i = 0; i < any.count && i < alone.count; i++) {
    same = t_and(g, same, t_eq(g, simplified(p, any.at[i].bits), alone.at[i].bits));
    same = t_and(g, same, t_eq(g, simplified(p, any.at[i].poison), alone.at[i].poison));
  }
  return same;
}

static void check_result(Proof *p, const Operand *used) {
  const Function *function = p->m->function;
  if (used->kind != OPERAND_VIRTUAL || p->any.slots[used->index].loop != p->loop)
    return;
  if (is_scalar_register(function, used))
    machine_fail(p->m, "the scalar %s is used after the waterfall loop",
                 function->registers.items[used->index].name);
  require(p, p->served,
          same_value(p, p->any.slots[used->index].merged, p->alone.slots[used->index].merged),
          "a lane may be retired without its own result");
}

static void check_results(Proof *p) {
  const Function *function = p->m->function;
  for (uint32_t block = 0; block < function->blocks.count; block++)
    EACH (instruction, function->blocks.items[block].instructions) {
      if (p->loop->contains[block])
        break;
      EACH (used, instruction->uses)
        check_result(p, used);
      EACH (used, instruction->implicit_uses)
        check_result(p, used);
    }
}

static void check_effects(Proof *p) {
  Machine *m = p->m;
  uint32_t count = m->events.count - p->any.first_event;
  if (count != p->any.first_event - p->alone.first_event)
    machine_fail(m, "a lane may not have its effects once");
  for (uint32_t i = 0; i < count && !m->failure; i++) {
    Event any = m->events.items[p->any.first_event + i];
    Event alone = m->events.items[p->alone.first_event + i];
    if (any.address || strcmp(any.tag, alone.tag) != 0)
      machine_fail(m, "%s in a waterfall loop", any.tag);
    require(p, t_bool(p->g, true), t_and(p->g, alone.guard, t_eq(p->g, any.guard, p->served)),
            "a lane may not have its effects once");
    require(p, p->served, same_value(p, any.data, alone.data),
            "a lane may have another lane's effects");
  }
}

static void check_shape(Proof *p, Edge entry) {
  EACH (inner, p->e->flow.loops)
    if (inner->parent == p->loop)
      machine_fail(p->m, "a loop within a waterfall loop");
  if (!p->m->wave || entry.exec != p->m->wave->entry)
    machine_fail(p->m, "a waterfall loop that starts from a changed exec mask");
}

static void leave_as_alone(Proof *p, Edge entry) {
  Machine *m = p->m;
  Wave *wave = m->wave;
  const char *failure = m->failure;
  *m = p->alone.machine;
  m->failure = failure;
  m->undefined.count = p->undefined;
  wave->trespass = p->alone.wave.trespass;
  wave->exit = p->alone.wave.exit;
  memcpy(p->e->slots, p->alone.slots, m->function->registers.count * sizeof *p->e->slots);
  PUSH(m->arena, p->e->waiting[p->any.exit_block],
       {entry.condition, NULL, t_zero(p->g, wave->width)});
}

void summarise_waterfall(Execution *e, const Loop *loop) {
  Machine *m = e->m;
  Graph *g = m->g;
  Proof p = {.e = e, .m = m, .g = g, .loop = loop, .induction = e->context};
  Edge entry = execution_take_edges(e, loop->header);
  check_shape(&p, entry);
  if (m->failure)
    return;
  p.waiting = term_leaf(g, ROLE_INPUT, "waiting lanes", m->wave->width);
  p.undefined = m->undefined.count;
  run_both_trips(&p, entry);
  if (m->failure)
    return;
  Term some = t_or(g, t_is_zero(g, entry.exec), t_not(g, t_is_zero(g, p.waiting)));
  Term invariant = t_and(g, is_within(g, p.waiting, entry.exec), some);
  p.premise = t_and(g, t_and(g, entry.condition, m->possible), invariant);
  p.served = t_and(g, mask_has(g, p.waiting, m->wave->lane),
                   t_not(g, mask_has(g, p.any.exec, m->wave->lane)));
  check_progress(&p, entry.condition);
  if (m->failure)
    return;
  find_equalities(&p);
  check_results(&p);
  check_effects(&p);
  leave_as_alone(&p, entry);
}
