#include "model/code/run.h"

#include "model/code/passage.h"

enum { MAX_STEPS = 1 << 20 };

Arrival run_here(Run *run) {
  Machine *m = run->p->m;
  return (Arrival){m->path, run->p->state, m->positions[STREAM_EFFECTS]};
}

void run_resume(Run *run, Arrivals *arrivals) {
  Processor *p = run->p;
  Graph *g = p->g;
  Term path = t_bool(g, false), *position = &p->m->positions[STREAM_EFFECTS];
  EACH (arrival, *arrivals) {
    bool first = arrival == arrivals->items;
    p->state = first ? state_copy(p, &arrival->state)
                     : state_merge(p, arrival->condition, arrival->state, p->state);
    *position =
        first ? arrival->position : t_ite(g, arrival->condition, arrival->position, *position);
    path = t_or(g, path, arrival->condition);
  }
  p->m->path = path;
  *arrivals = (Arrivals){0};
}

Term position_after(Machine *m, uint32_t first_event, Term position, Term path) {
  Graph *g = m->g;
  for (Event *event = m->events.items + first_event; first_event++ < m->events.count; event++) {
    if (event->stream != STREAM_EFFECTS)
      continue;
    event->window = event->window == event->position ? position : event->window;
    event->position = position;
    position =
        t_add(g, position,
              t_zext(g, event->guard == path ? t_bool(g, true) : event->guard, POSITION_WIDTH));
  }
  return position;
}

static void go_to_block(Run *run, uint32_t block) {
  Arena *arena = run->p->g->arena;
  if (!block) {
    machine_fail(run->p->m, "a jump to an address that has no label");
  } else if (shape_has_edge(&run->shape, run->block, block)) {
    PUSH(arena, run->waiting[block], run_here(run));
  } else {
    EACH (known, run->shortcuts)
      if (known->from == run->block && known->to == block)
        return;
    PUSH(arena, run->shortcuts, {run->block, block});
  }
}

static bool offset_in_code(Processor *p, Term address, int64_t *offset) {
  return split_constant(p->g, address, offset) == p->code;
}

static void go_to_offset(Run *run, int64_t offset) {
  uint32_t block = shape_block_at(&run->shape, offset);
  const Instructions *last = &run->shape.bodies[run->shape.graph.blocks.count - 1];
  if (!block && last->count && offset > last->items[last->count - 1]->offset)
    processor_demand(run->p, t_bool(run->p->g, false), "a jump past the end of the function");
  else
    go_to_block(run, block);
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
static bool jump_by_table(Run *run, Term address, const Lookup *lookup) {
  Processor *p = run->p;
  Graph *g = p->g;
  uint32_t count = lookup->entries.count;
  int64_t *offsets = NEW(g->arena, int64_t, count);
  for (uint32_t i = 0; i < count; i++) {
    Term target = address;
    term_substitute(g, &target, 1, &lookup->leaf, &lookup->entries.items[i], 1);
    if (target == address || !offset_in_code(p, target, &offsets[i]))
      return false;
  }
  Term path = p->m->path;
  for (uint32_t i = 0; i < count; i++) {
    Term taken = t_bool(g, false);
    bool is_first = true;
    for (uint32_t k = 0; k < count; k++)
      if (offsets[k] == offsets[i]) {
        taken = t_or(g, taken, lookup->conditions.items[k]);
        is_first &= k >= i;
      }
    p->m->path = t_and(g, path, taken);
    if (is_first && !term_is_zero(g, p->m->path))
      go_to_offset(run, offsets[i]);
  }
  show_entry_in_trace(p->m, lookup);
  return true;
}

static void leave(Run *run, Term address) {
  if (address)
    passage_returns_to(run, address);
  if (!term_is_zero(run->p->g, run->p->m->path))
    PUSH(run->p->g->arena, run->returns, run_here(run));
}

static void jump(Run *run, Term address) {
  Processor *p = run->p;
  int64_t offset;
  if (offset_in_code(p, address, &offset)) {
    go_to_offset(run, offset);
    return;
  }
  for (uint32_t i = p->lookups.count; i--;)
    if (jump_by_table(run, address, &p->lookups.items[i]))
      return;
  if (depends_on_code(p, address)) {
    machine_fail(p->m, "a jump to a computed address in the function");
  } else if (address == run->return_address) {
    leave(run, address);
  } else {
    passage_returns_to(run, passage_link(run));
    run->call(run, address, true);
    leave(run, 0);
  }
}

static void depart(Run *run, Departure departure) {
  Processor *p = run->p;
  Graph *g = p->g;
  Arrivals onward = {0};
  Arrival stays = run_here(run);
  Term taken = t_and(g, stays.condition, departure.condition);
  if (term_is_zero(g, taken))
    return;
  if (!term_is_const(g, departure.condition))
    PUSH(g->arena, p->m->branches, departure.condition);
  stays.condition = t_and(g, stays.condition, t_not(g, departure.condition));
  if (!term_is_zero(g, stays.condition)) {
    PUSH(g->arena, onward, stays);
    p->state = state_copy(p, &onward.items[0].state);
  }
  p->m->path = taken;
  switch (departure.way) {
  case GO_JUMP: jump(run, departure.address); break;
  case GO_CALL: run->call(run, departure.address, false); break;
  case GO_RETURN: leave(run, departure.address); break;
  case GO_TRAP: run->trap(run, departure); break;
  case GO_END:
    processor_demand(p, t_bool(g, run->own.placement->never_returns), "an end without a return");
    leave(run, 0);
    break;
  }
  if ((departure.way == GO_CALL || departure.way == GO_TRAP) && !term_is_zero(g, p->m->path))
    PUSH(g->arena, onward, run_here(run));
  run_resume(run, &onward);
}

static void step(Run *run, const Instruction *instruction) {
  Processor *p = run->p;
  Machine *m = p->m;
  Arrival start = run_here(run);
  uint32_t first_event = m->events.count;
  if (++run->steps > MAX_STEPS)
    machine_fail(m, "more than %d instructions to run", MAX_STEPS);
  processor_step(p, instruction);
  if (m->events.count > first_event)
    m->positions[STREAM_EFFECTS] = position_after(m, first_event, start.position, start.condition);
  if (run->watch && !m->failure)
    run->watch(run, instruction);
  for (uint32_t i = 0; i < p->departures.count && !m->failure; i++)
    depart(run, p->departures.items[i]);
}

static void run_block(Run *run, uint32_t index) {
  Processor *p = run->p;
  Machine *m = p->m;
  run->block = index;
  run_resume(run, &run->waiting[index]);
  if (run->watch)
    run->watch(run, NULL);
  EACH (instruction, run->shape.bodies[index])
    if (!m->failure && !p->g->fault && !term_is_zero(p->g, m->path))
      step(run, *instruction);
  if (m->failure || term_is_zero(p->g, m->path))
    return;
  if (index + 1 < run->shape.graph.blocks.count)
    go_to_block(run, index + 1);
  else if (run->own.placement->never_returns && run->own.placement->results.count)
    leave(run, 0);
  else
    processor_demand(p, t_bool(p->g, false), "a run past the end of the function");
}

void run_region(Run *run, const Loop *loop) {
  const Flow *flow = &run->shape.flow;
  EACH (block, flow->order) {
    const Loop *inner = flow->loop_of[*block];
    if (run->p->m->failure || !run->waiting[*block].count)
      continue;
    if (inner == loop)
      run_block(run, *block);
    else if (inner && inner->parent == loop && inner->header == *block)
      run->run_loop(run, inner);
  }
  // A jump that the flow analysis missed must not drop a path.
  for (uint32_t block = 0; !loop && block < run->shape.graph.blocks.count; block++)
    if (run->waiting[block].count)
      machine_fail(run->p->m, "a jump to a block that is not a successor");
}

// Trips that are certain, given the one before, are free while the graph is small.
void run_unrolled(Run *run, const Loop *loop) {
  enum { MAX_CERTAIN_TRIPS = 64, SMALL_GRAPH = 1 << 16 };
  Machine *m = run->p->m;
  Arrivals *waiting = &run->waiting[loop->header];
  Term previous = 0;
  for (uint32_t trips = 0, certain = 0; waiting->count && !m->failure && !m->g->fault;) {
    run_resume(run, waiting);
    bool free =
        m->path == previous && certain++ < MAX_CERTAIN_TRIPS && m->g->nodes.count < SMALL_GRAPH;
    if (!free && trips++ >= run->trips) {
      m->unfinished = t_or(m->g, m->unfinished, m->path);
      return;
    }
    previous = m->path;
    PUSH(m->arena, *waiting, run_here(run));
    run_region(run, loop);
  }
  *waiting = (Arrivals){0};
}
