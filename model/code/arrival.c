// Paths that wait: saving them, ordering them and joining them.
#include "model/code/run.h"
#include "model/memory/memory.h"
#include "model/state/events.h"

Surroundings surroundings_of(const Machine *m) {
  Surroundings here = {m->positions[STREAM_EFFECTS], m->memory, m->resource_state, {0}};
  memcpy(here.mode, m->mode, sizeof here.mode);
  return here;
}

void surroundings_enter(Machine *m, Surroundings surroundings, Term path) {
  m->path = m->memory_scope = path;
  m->positions[STREAM_EFFECTS] = surroundings.position;
  m->memory = surroundings.memory;
  m->resource_state = surroundings.resource_state;
  memcpy(m->mode, surroundings.mode, sizeof m->mode);
}

Surroundings surroundings_join(Machine *m, Term condition, Surroundings chosen,
                               Surroundings other) {
  Graph *g = m->g;
  Surroundings both = {t_ite(g, condition, chosen.position, other.position),
                       memory_join(m, condition, chosen.memory, other.memory),
                       t_ite(g, condition, chosen.resource_state, other.resource_state),
                       {0}};
  for (int bit = 0; bit < MODE_COUNT; bit++)
    both.mode[bit] = t_ite(g, condition, chosen.mode[bit], other.mode[bit]);
  return both;
}

Term position_after(Machine *m, uint32_t first_event, Term position, Term path) {
  Graph *g = m->g;
  if (first_event == m->events.count)
    return m->positions[STREAM_EFFECTS];
  for (Event *event = m->events.items + first_event; first_event++ < m->events.count; event++) {
    if (event->stream != STREAM_EFFECTS)
      continue;
    event->position = position;
    position = position_past(g, event, path);
  }
  return position;
}

void run_resume(Run *run, Term path, const Arrival *arrival) {
  Processor *p = run->p;
  State state = arrival->state;
  p->state = state_copy(p, &state);
  surroundings_enter(p->m, arrival->surroundings,
                     t_and(p->g, path, trail_all(p->g, arrival->trail)));
}

// What a join has made of a register was never written, and by now the IR has made its like.
void run_resume_merged(Run *run, Term path, Arrival *arrival) {
  Processor *p = run->p;
  run_resume(run, path, arrival);
  for (uint32_t unit = 0; arrival->merged_from && p->same_value && unit < p->units.count; unit++) {
    Term value = p->state.units[unit];
    if (value >= arrival->merged_from && value != CLOBBERED)
      p->state.units[unit] = p->same_value(p, value);
  }
  arrival->merged_from = 0;
}

void run_suspend(Run *run, Arrival *arrival) {
  arrival->state = run->p->state;
  arrival->state.frame = frame_copy(&arrival->state.frame);
  arrival->surroundings = surroundings_of(run->p->m);
}

void run_answered(Run *run, Arrival *arrival) {
  run_suspend(run, arrival);
  arrival->halt = arrival->halt == AT_TAIL_CALL ? AT_RETURN : RUNNING;
  arrival->departure = (Departure){0};
}

bool arrivals_coincide(const Arrival *a, const Arrival *b) {
  return a->block == b->block && a->index == b->index && a->halt == b->halt &&
         a->departure.trap == b->departure.trap && !a->departure.address == !b->departure.address;
}

bool arrival_precedes(const Run *run, const Arrival *a, const Arrival *b) {
  if (a->block != b->block)
    return run->shape->rank[a->block] < run->shape->rank[b->block];
  return a->index != b->index ? a->index < b->index : a->halt > b->halt;
}

bool arrival_at_header(const Run *run, const Arrival *arrival) {
  return !arrival->halt && !arrival->index && run->shape->is_header[arrival->block];
}

Arrival arrival_join(Run *run, Term condition, Arrival chosen, Arrival other) {
  Processor *p = run->p;
  Arrival both = chosen;
  both.merged_from = chosen.merged_from ?: p->g->nodes.count;
  if (other.merged_from && other.merged_from < both.merged_from)
    both.merged_from = other.merged_from;
  // A merge may choose what was left open, which the two must not share with their other copies.
  both.state = state_merge(p, condition, state_copy(p, &chosen.state), state_copy(p, &other.state));
  both.state.frame = frame_copy(&both.state.frame);
  both.surroundings = surroundings_join(p->m, condition, chosen.surroundings, other.surroundings);
  if (both.departure.address)
    both.departure.address =
        t_ite(p->g, condition, chosen.departure.address, other.departure.address);
  both.steps = other.steps < both.steps ? other.steps : both.steps;
  both.laps = other.laps > both.laps ? other.laps : both.laps;
  both.furthest = other.furthest > both.furthest ? other.furthest : both.furthest;
  both.is_released &= other.is_released;
  return both;
}

Arrival arrival_union(Run *run, Arrival first, Arrival second) {
  Term is_first;
  const Trail *trail = trail_join(run->p->g, first.trail, second.trail, &is_first);
  Arrival both = arrival_join(run, is_first, first, second);
  both.trail = trail;
  return both;
}

Arrivals arrivals_with(Run *run, Arrivals arrivals, Arrival arrival) {
  Graph *g = run->p->g;
  Arrivals all = {NEW(g->arena, Arrival, arrivals.count + 1), 0, arrivals.count + 1};
  EACH (known, arrivals) {
    if (arrivals_coincide(known, &arrival))
      arrival = arrival_union(run, *known, arrival);
    else
      all.items[all.count++] = *known;
  }
  all.items[all.count++] = arrival;
  return all;
}

Arrivals arrivals_without(Run *run, Arrivals arrivals, uint32_t index) {
  Arrivals rest = {0};
  for (uint32_t i = 0; i < arrivals.count; i++)
    if (i != index)
      PUSH(run->p->g->arena, rest, arrivals.items[i]);
  return rest;
}
