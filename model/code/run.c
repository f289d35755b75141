// The instructions of one basic block, and where they lead.
#include "model/code/run.h"

#include "model/code/passage.h"
#include "model/isa/mir.h"

enum { MAX_STEPS = 1 << 20 };

typedef struct {
  Run *run;
  Term path;
  Arrival here; // its state is the processor's
  Arrivals *onward;
} Walk;

static bool is_alive(const Walk *w) {
  const Machine *m = w->run->p->m;
  return !m->failure && !m->g->fault && !term_is_zero(m->g, m->path);
}

// Leaves the current path as it is.
static void send(Walk *w, Arrival arrival) {
  if (!is_alive(w))
    return;
  run_suspend(w->run, &arrival);
  PUSH(w->run->p->g->arena, *w->onward, arrival);
}

static void narrow(Walk *w, Arrival *arrival, Term fact) {
  Processor *p = w->run->p;
  arrival->trail = trail_add(p->g, arrival->trail, fact);
  p->m->path = p->m->memory_scope = t_and(p->g, w->path, trail_all(p->g, arrival->trail));
}

static void go_to_block(Walk *w, Arrival arrival, uint32_t block) {
  Shape *shape = w->run->shape;
  if (!block) {
    machine_fail(w->run->p->m, "a jump to an address that has no label");
    return;
  }
  shape_add_edge(shape, arrival.block, block);
  if (shape->rank[block] <= shape->rank[arrival.block]) {
    arrival.laps++;
  } else if (shape->is_header[block] && shape->rank[block] > arrival.furthest) {
    arrival.furthest = shape->rank[block];
    arrival.laps = 0;
  }
  arrival.block = block;
  arrival.index = 0;
  Processor *p = w->run->p;
  if (p->function->is_mir) {
    p->state = state_copy(p, &p->state);
    mir_forget_dead(p, shape->bodies[block].items[0]);
  }
  send(w, arrival);
}

static bool offset_in_code(Processor *p, Term address, int64_t *offset) {
  return split_constant(p->g, address, offset) == p->code;
}

static void halt(Walk *w, Arrival arrival, Halt why, Departure departure) {
  Run *run = w->run;
  Machine *m = run->p->m;
  Term path = m->path;
  arrival.halt = why;
  arrival.departure = departure;
  if ((why == AT_CALL || why == AT_TAIL_CALL) &&
      run->call(run, departure.address, why == AT_TAIL_CALL)) {
    run_answered(run, &arrival);
    narrow(w, &arrival, added_fact(m->g, path, m->path));
  }
  send(w, arrival);
}

// A shader with results runs on into code that is put after it.
static bool ends_in_epilog(const Run *run) {
  return run->own.placement->never_returns && run->own.placement->results.count;
}

// A table may hold addresses in 32 bits, for a code model in which they fit.
static bool offset_in_low_code(Processor *p, Term address, int64_t *offset) {
  Graph *g = p->g;
  Term probe = address, zero = t_zero(g, p->address_width);
  term_substitute(g, &probe, 1, &p->code, &zero, 1);
  if (!term_is_zero(g, split_constant(g, probe, offset)))
    return false;
  Term whole = t_add_const(g, p->code, *offset), low = t_zext(g, whole, 32);
  if (address != t_sext(g, low, p->address_width) && address != t_zext(g, low, p->address_width))
    return false;
  machine_assume(p->m, "the code lies in the first 2 GB");
  return true;
}

static void go_to_offset(Walk *w, Arrival arrival, int64_t offset) {
  const Shape *shape = w->run->shape;
  uint32_t block = shape_block_at(shape, offset);
  const Instructions *last = &shape->bodies[shape->graph.blocks.count - 1];
  const Instruction *end = last->count ? last->items[last->count - 1] : NULL;
  if (!block && end && offset == end->offset + end->size && ends_in_epilog(w->run))
    halt(w, arrival, AT_RETURN, (Departure){0});
  else if (!block && end && offset > end->offset)
    processor_demand(w->run->p, t_bool(w->run->p->g, false), "a jump past the end of the function");
  else
    go_to_block(w, arrival, block);
}

static void show_entry_in_trace(Machine *m, const Lookup *lookup) {
  Term entry = lookup->entries.items[0];
  for (uint32_t i = 1; i < lookup->entries.count; i++)
    entry = t_ite(m->g, lookup->conditions.items[i], lookup->entries.items[i], entry);
  for (uint32_t at = lookup->traced; at < m->trace.count; at++)
    for (uint32_t i = 0; i < m->trace.items[at].instruction->defs.count; i++)
      term_substitute(m->g, &m->trace.items[at].results[i].at[0].bits, 1, &lookup->leaf, &entry, 1);
}

// Returns false if the address is not made of an entry of that table.
static bool jump_by_table(Walk *w, Arrival arrival, Term address, const Lookup *lookup) {
  Processor *p = w->run->p;
  Graph *g = p->g;
  uint32_t count = lookup->entries.count;
  int64_t *offsets = NEW(g->arena, int64_t, count);
  for (uint32_t i = 0; i < count; i++) {
    Term target = address;
    term_substitute(g, &target, 1, &lookup->leaf, &lookup->entries.items[i], 1);
    if (target == address ||
        (!offset_in_code(p, target, &offsets[i]) && !offset_in_low_code(p, target, &offsets[i])))
      return false;
  }
  for (uint32_t i = 0; i < count; i++) {
    Term taken = t_bool(g, false);
    bool is_first = true;
    for (uint32_t k = 0; k < count && is_first; k++)
      if (offsets[k] == offsets[i]) {
        taken = t_or(g, taken, lookup->conditions.items[k]);
        is_first = k >= i;
      }
    if (!is_first)
      continue;
    Arrival arm = arrival;
    narrow(w, &arm, taken);
    if (is_alive(w))
      go_to_offset(w, arm, offsets[i]);
  }
  show_entry_in_trace(p->m, lookup);
  return true;
}

static void jump(Walk *w, Arrival arrival, Departure departure) {
  Run *run = w->run;
  Processor *p = run->p;
  int64_t offset;
  if (offset_in_code(p, departure.address, &offset)) {
    go_to_offset(w, arrival, offset);
    return;
  }
  bool is_computed = depends_on_code(p, departure.address);
  for (uint32_t i = p->lookups.count; i--;)
    if (p->lookups.items[i].leaf <= departure.address &&
        jump_by_table(w, arrival, departure.address, &p->lookups.items[i]))
      return;
  if (is_computed) {
    machine_fail(p->m, "a jump to a computed address in the function");
  } else if (departure.address == run->return_address) {
    halt(w, arrival, AT_RETURN, departure);
  } else {
    passage_returns_to(run, passage_link(run));
    halt(w, arrival, AT_TAIL_CALL, departure);
  }
}

// Leaves the path on which the departure does not happen.
static void depart(Walk *w, Departure departure) {
  Run *run = w->run;
  Processor *p = run->p;
  Graph *g = p->g;
  if (!term_is_const(g, departure.condition))
    PUSH(g->arena, p->m->branches, departure.condition);
  run_suspend(run, &w->here);
  Arrival leaving = w->here;
  run_resume(run, w->path, &leaving);
  narrow(w, &leaving, departure.condition);
  if (is_alive(w))
    switch (departure.way) {
    case GO_JUMP: jump(w, leaving, departure); break;
    case GO_CALL: halt(w, leaving, AT_CALL, departure); break;
    case GO_RETURN: halt(w, leaving, AT_RETURN, departure); break;
    case GO_TRAP: halt(w, leaving, AT_TRAP, departure); break;
    case GO_END:
      processor_demand(p, t_bool(g, run->own.placement->never_returns), "an end without a return");
      halt(w, leaving, AT_RETURN, (Departure){0});
      break;
    }
  if (departure.otherwise)
    w->here.state = *departure.otherwise;
  run_resume(run, w->path, &w->here);
  narrow(w, &w->here, t_not(g, departure.condition));
}

// The architecture may join the accesses of one instruction, or swap them.
static void expect_volatiles_apart(Processor *p, uint32_t first_event) {
  const Machine *m = p->m;
  for (uint32_t i = first_event + 1; m->reference && i < m->events.count; i++) {
    const Event *event = &m->events.items[i];
    if (event->size && !strcmp(event->tag, event[-1].tag))
      EACH (twin, m->reference->events)
        if (twin->is_whole && twin->position == event->position && twin->address == event->address)
          processor_demand(p, t_not(p->g, twin->guard), "two volatile accesses in one instruction");
  }
}

static void step(Walk *w, const Instruction *instruction) {
  Processor *p = w->run->p;
  Machine *m = p->m;
  uint32_t first_event = m->events.count;
  Term path = m->path, position = m->positions[STREAM_EFFECTS];
  if (++w->run->steps > MAX_STEPS)
    machine_fail(m, "more than %d instructions to run", MAX_STEPS);
  processor_step(p, instruction);
  w->here.index++;
  w->here.steps++;
  if (m->events.count > first_event)
    m->positions[STREAM_EFFECTS] = position_after(m, first_event, position, path);
  expect_volatiles_apart(p, first_event);
  if (m->path != path)
    narrow(w, &w->here, added_fact(m->g, path, m->path));
  for (uint32_t i = 0; i < p->departures.count && is_alive(w); i++)
    depart(w, p->departures.items[i]);
}

void run_advance(Run *run, Term path, Arrival arrival, Arrivals *onward) {
  Walk w = {run, path, arrival, onward};
  Instructions body = run->shape->bodies[arrival.block];
  w.here.is_released = false;
  run_resume_merged(run, path, &w.here);
  while (w.here.index < body.count && is_alive(&w))
    step(&w, body.items[w.here.index]);
  if (!is_alive(&w))
    return;
  if (arrival.block + 1 < run->shape->graph.blocks.count)
    go_to_block(&w, w.here, arrival.block + 1);
  else if (ends_in_epilog(run))
    halt(&w, w.here, AT_RETURN, (Departure){0});
  else
    processor_demand(run->p, t_bool(run->p->g, false), "a run past the end of the function");
}
