// The loops in which the code tries an atomic until it succeeds. A trip that goes round again must
// have no effect, so the last trip stands for the whole loop. It starts with arbitrary values in
// all that earlier trips change. Two trips that no other thread disturbs must be enough. The
// search for a counterexample runs only the first trip.
#include "model/isa/atomics.h"
#include "smt/code/pairing.h"

enum { MAX_ROUNDS = 8, WORD = 64 };

typedef struct {
  Pairing *pairing;
  Term path;
} Retry;

typedef struct {
  Arrivals back, out;
} Trip;

// The start of a trip, and the parts of its state that are arbitrary.
typedef struct {
  Arrival arrival;
  Bitfields fields;
  LIST(Slot) slots;
} Start;

static bool run_loop(const Retry *r, Arrival arrival, Arrivals *onward);

static const AtomicSite *site_owed(const Pairing *pairing, const Arrival *arrival) {
  EACH (site, pairing->run.p->atomics.sites)
    if (site->access &&
        !term_is_zero(pairing->g, t_eq(pairing->g, site->position, arrival->surroundings.position)))
      return site;
  return NULL;
}

bool owes_atomic(const Pairing *pairing, const Arrival *arrival) {
  EACH (site, pairing->run.p->atomics.sites)
    if (site->access && site->position == arrival->surroundings.position)
      return true;
  return false;
}

static Trip run_trip(const Retry *r, Arrival start) {
  Run *run = &r->pairing->run;
  Trip trip = {0};
  Arrivals waiting = {0}, onward = {0};
  run_advance(run, r->path, start, &onward);
  while (!has_failed(r->pairing)) {
    EACH (next, onward) {
      Arrivals *list = next->halt || !shape_loop_holds(run->shape, start.block, next->block)
                           ? &trip.out
                       : next->block == start.block && !next->index ? &trip.back
                                                                    : &waiting;
      *list = arrivals_with(run, *list, *next);
    }
    if (!waiting.count)
      break;
    Arrival *first = waiting.items;
    EACH (other, waiting)
      first = arrival_precedes(run, other, first) ? other : first;
    Arrival arrival = *first;
    *first = waiting.items[--waiting.count];
    onward = (Arrivals){0};
    if (!arrival_at_header(run, &arrival))
      run_advance(run, r->path, arrival, &onward);
    else if (!run_loop(r, arrival, &onward))
      machine_fail(r->pairing->after, "a loop within one that retries an atomic");
  }
  return trip;
}

static Term field_in(Processor *p, State *state, Bitfield field) {
  p->state = *state;
  return processor_read(p, field);
}

static bool has_field(Bitfields fields, Bitfield field) {
  EACH (known, fields)
    if (known->unit == field.unit && known->low == field.low)
      return true;
  return false;
}

static bool loosen_registers(Processor *p, Start *start, State *later) {
  State *state = &start->arrival.state;
  uint32_t count = start->fields.count;
  for (uint32_t unit = 0; unit < p->units.count; unit++)
    for (uint32_t low = 0, width = p->units.items[unit].width; low < width; low += WORD) {
      Bitfield field = {unit, low, width - low < WORD ? width - low : WORD, .rest = REST_KEPT};
      if (state->units[unit] == later->units[unit] || has_field(start->fields, field))
        continue;
      Term changed = field_in(p, later, field), first = field_in(p, state, field);
      if (changed == first)
        continue;
      processor_write(p, field, machine_choice(p->m, field.width));
      *state = p->state;
      PUSH(p->g->arena, start->fields, field);
    }
  return start->fields.count > count;
}

static bool loosen_slot(Machine *m, Start *start, Frame *later, Slot slot) {
  Frame *frame = &start->arrival.state.frame;
  EACH (known, start->slots)
    if (known->area == slot.area && known->offset <= slot.offset &&
        slot.offset + slot.size <= known->offset + known->size)
      return false;
  Term first = frame_read(m, frame, slot.area, slot.offset, slot.size);
  if (first == frame_read(m, later, slot.area, slot.offset, slot.size))
    return false;
  frame_write(m, frame, slot.area, slot.offset, machine_choice(m, 8 * slot.size));
  PUSH(m->arena, start->slots, slot);
  return true;
}

// Returns whether the trip has changed anything that was not yet arbitrary.
static bool loosen(Processor *p, Start *start, State later) {
  Frame frames[] = {frame_copy(&later.frame), frame_copy(&start->arrival.state.frame)};
  later = state_copy(p, &later);
  start->arrival.state = state_copy(p, &start->arrival.state);
  bool any = loosen_registers(p, start, &later);
  for (size_t i = 0; i < COUNT_OF(frames); i++)
    EACH (slot, frames[i].slots)
      any |= loosen_slot(p->m, start, &later.frame, *slot);
  return any;
}

static Term any_since(Graph *g, Caveats caveats, uint32_t first) {
  return caveats_any(g, (Caveats){caveats.items + first, caveats.count - first, 0});
}

// Where a second trip goes round too, although nothing has disturbed either.
static Term is_stuck(const Retry *r, Arrival back, uint32_t first_disturbance) {
  Pairing *pairing = r->pairing;
  Graph *g = pairing->g;
  Checkpoint checkpoint = checkpoint_of(pairing);
  Trip trip = run_trip(r, back);
  Term stuck = trip.back.count ? trail_all(g, trip.back.items->trail) : t_bool(g, false);
  Terms disturbances = pairing->run.p->atomics.disturbances;
  for (uint32_t i = first_disturbance; i < disturbances.count; i++)
    stuck = t_and(g, stuck, t_not(g, disturbances.items[i]));
  if (!has_failed(pairing))
    checkpoint_restore(pairing, &checkpoint);
  return stuck;
}

// The paths that go round again are left out of the proof, unless something is wrong with them.
static void drop_retry(const Retry *r, Arrival start, Arrival back, const Checkpoint *before) {
  Graph *g = r->pairing->g;
  Processor *p = r->pairing->run.p;
  Term stuck = is_stuck(r, back, before->processor.atomics.disturbances.count);
  run_resume(&r->pairing->run, r->path, &back);
  processor_demand(p, t_eq(g, back.surroundings.position, start.surroundings.position),
                   "an atomic that is tried again after it has taken effect");
  processor_demand(p, t_not(g, stuck), "an atomic that is tried for ever");
  Term wrong = t_or(g, any_since(g, p->faults, before->processor.faults.count),
                    any_since(g, p->m->undefined, before->after.undefined.count));
  Term dropped = t_and(g, p->m->path, t_not(g, wrong));
  if (is_proof(r->pairing))
    processor_given(p, t_not(g, dropped));
  else
    p->m->unfinished = t_or(g, p->m->unfinished, dropped);
}

static bool only_attempts(const Pairing *pairing, const Checkpoint *before) {
  const Atomics *now = &pairing->run.p->atomics, *then = &before->processor.atomics;
  return now->disturbances.count > then->disturbances.count &&
         pairing->run.outputs.count == before->outputs &&
         pairing->after->events.count == before->after.events.count &&
         pairing->after->accesses.count == before->after.accesses.count;
}

static bool run_loop(const Retry *r, Arrival arrival, Arrivals *onward) {
  Pairing *pairing = r->pairing;
  Processor *p = pairing->run.p;
  Checkpoint entry = checkpoint_of(pairing);
  Start start = {.arrival = arrival};
  for (uint32_t round = 0; round < MAX_ROUNDS && !has_failed(pairing); round++) {
    Checkpoint before = checkpoint_of(pairing);
    Trip trip = run_trip(r, start.arrival);
    if (has_failed(pairing) || !only_attempts(pairing, &before))
      break;
    Checkpoint after = checkpoint_of(pairing);
    checkpoint_restore(pairing, &before);
    if (is_proof(pairing) && trip.back.count && loosen(p, &start, trip.back.items->state))
      continue;
    checkpoint_restore(pairing, &after);
    if (trip.back.count)
      drop_retry(r, arrival, trip.back.items[0], &before);
    machine_assume(p->m, "an atomic that is tried again succeeds in the end");
    EACH (out, trip.out) {
      out->laps = arrival.laps;
      PUSH(pairing->g->arena, *onward, *out);
    }
    return true;
  }
  if (!has_failed(pairing))
    checkpoint_restore(pairing, &entry);
  return has_failed(pairing);
}

// A loop of the IR may repeat a compare-exchange. Only the innermost of the code's then retries it.
bool run_retries(Pairing *pairing, Term path, Arrival arrival, Arrivals *onward) {
  const AtomicSite *site = site_owed(pairing, &arrival);
  if (!site || !arrival_at_header(&pairing->run, &arrival))
    return false;
  const Shape *shape = pairing->run.shape;
  Retry r = {pairing, path};
  bool may_be_in_ir = pairing->flow.loops.count && site->kind == SITE_SWAP_IF;
  for (uint32_t block = 0; may_be_in_ir && block < shape->graph.blocks.count; block++)
    if (block != arrival.block && shape->is_header[block] &&
        shape_loop_holds(shape, arrival.block, block))
      return false;
  run_resume(&pairing->run, path, &arrival);
  machine_doubt(pairing->after, t_bool(pairing->g, pairing->flow.loops.count),
                "a loop that may be the IR's or may retry an atomic");
  Arrivals exits = {0};
  pairing->run.p->atomics.defers = true;
  bool retries = run_loop(&r, arrival, &exits);
  run_resume(&pairing->run, path, &arrival);
  take_deferred_effect(pairing->run.p);
  Surroundings done = surroundings_of(pairing->after);
  done.position = t_add_const(pairing->g, arrival.surroundings.position, 1);
  EACH (out, exits) {
    run_resume(&pairing->run, path, out);
    processor_demand(pairing->run.p, t_eq(pairing->g, out->surroundings.position, done.position),
                     "a loop that ends before its atomic has taken effect");
    out->surroundings = done;
    PUSH(pairing->g->arena, *onward, *out);
  }
  return retries;
}
