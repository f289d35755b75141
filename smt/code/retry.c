// Loops that only the code has, which try an atomic again until no other thread gets in the way.
//
// An attempt that fails has no effect, so the last one stands for the whole loop. It starts with
// anything in the places that the failed ones may have changed. That there is a last one rests on
// fairness: without disturbance, no two attempts in a row may fail.
#include "smt/code/pairing.h"

enum { MAX_STEPS = 60, MAX_ROUNDS = 6 };

typedef struct {
  Arrivals exits;
  Arrival again;
  Term fails; // where it comes round again, within the strand's path
} Lap;

static bool is_inside(const Pairing *pairing, const Arrival *start, const Arrival *arrival) {
  const Shape *shape = pairing->run.shape;
  uint32_t rank = shape->rank[arrival->block];
  return !arrival->halt && rank > shape->rank[start->block] && rank <= shape->last[start->block];
}

// Returns false if it does not come to an end.
static bool run_lap(Pairing *pairing, Strand within, Arrival start, Lap *lap) {
  Graph *g = pairing->g;
  start.trail = NULL;
  start.laps = 0;
  within.code = (Arrivals){&start, 1, 1};
  frontier_step(pairing, &within, 0);
  for (uint32_t steps = 0;; steps++) {
    const Arrival *next = NULL;
    EACH (arrival, within.code)
      if (is_inside(pairing, &start, arrival) &&
          (!next || arrival_precedes(&pairing->run, arrival, next)))
        next = arrival;
    if (steps > MAX_STEPS || has_failed(pairing))
      return false;
    if (!next)
      break;
    uint32_t index = (uint32_t)(next - within.code.items);
    if (!retry_pass(pairing, &within, index))
      frontier_step(pairing, &within, index);
  }
  *lap = (Lap){.fails = t_bool(g, false)};
  EACH (arrival, within.code)
    if (arrivals_coincide(arrival, &start)) {
      lap->again = *arrival;
      lap->fails = trail_all(g, arrival->trail);
    } else {
      PUSH(g->arena, lap->exits, *arrival);
    }
  return true;
}

// A callee may keep only the low half of a register. The other half is named for the loop, so that
// forgetting it again changes nothing.
static Term forgotten(Processor *p, uint32_t unit, Term old, Term new, uint32_t loop) {
  Graph *g = p->g;
  Unit named = p->units.items[unit];
  uint32_t half = named.width / 2;
  old = old == AS_ON_ENTRY ? machine_input(p->m, named.name, named.width) : old;
  if (!half || new == AS_ON_ENTRY || new == CLOBBERED ||
      t_zext(g, old, half) != t_zext(g, new, half))
    return CLOBBERED;
  const char *name = arena_printf(g->arena, "retry%u.%s", loop, named.name);
  return t_concat(g, term_leaf(g, ROLE_AFTER, name, named.width - half), t_zext(g, old, half));
}

// Makes arbitrary in `start` what differs in `again`. Returns whether anything did.
static bool forget_changes(Pairing *pairing, Arrival *start, Arrival again, uint32_t loop) {
  Processor *p = pairing->run.p;
  State wider = state_copy(p, &start->state);
  bool changed = false;
  for (uint32_t unit = 0; unit < p->units.count; unit++)
    if (wider.units[unit] != CLOBBERED && wider.units[unit] != again.state.units[unit]) {
      wider.units[unit] = forgotten(p, unit, wider.units[unit], again.state.units[unit], loop);
      changed |= wider.units[unit] != start->state.units[unit];
    }
  EACH (slot, start->state.frame.slots)
    if (frame_read(p->m, &again.state.frame, slot->area, slot->offset, slot->size) != slot->value) {
      frame_forget(p->m, &wider.frame, slot->area, slot->offset, slot->offset + slot->size);
      changed = true;
    }
  start->state = state_copy(p, &wider);
  return changed;
}

static bool has_no_effect(Pairing *pairing, const Strand *within, const Arrival *start,
                          const Lap *lap, uint32_t first_access) {
  Graph *g = pairing->g;
  const Machine *m = pairing->after;
  Surroundings now = start->surroundings, then = lap->again.surroundings;
  Term effect = t_ne(g, now.position, then.position);
  for (uint32_t i = first_access; i < m->accesses.count; i++)
    if (m->accesses.items[i].store)
      effect = t_or(g, effect, m->accesses.items[i].guard);
  return !memcmp(now.mode, then.mode, sizeof now.mode) &&
         is_excluded(pairing, ground_of(pairing, within), lap->fails, effect, REACH_FAR);
}

static bool ends_if_fair(Pairing *pairing, Strand within, const Lap *lap, uint32_t first) {
  Graph *g = pairing->g;
  Checkpoint checkpoint = checkpoint_of(pairing);
  Lap second;
  within.trail = trail_add(g, within.trail, lap->fails);
  bool ends = run_lap(pairing, within, lap->again, &second);
  Term twice = ends ? t_and(g, lap->fails, second.fails) : t_bool(g, true);
  const Terms *disturbances = &pairing->run.p->disturbances;
  for (uint32_t i = first; i < disturbances->count; i++)
    twice = t_and(g, twice, t_not(g, disturbances->items[i]));
  ends =
      ends && is_excluded(pairing, (Ground){path_of(pairing, &within), pairing->before->undefined},
                          0, twice, REACH_FAR);
  checkpoint_restore(pairing, &checkpoint);
  return ends;
}

static bool run_last_attempt(Pairing *pairing, const Strand *within, Arrival start, Lap *lap) {
  Checkpoint checkpoint = checkpoint_of(pairing);
  uint32_t disturbances = pairing->run.p->disturbances.count, loop = pairing->g->nodes.count;
  for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
    if (!run_lap(pairing, *within, start, lap) || term_is_zero(pairing->g, lap->fails) ||
        pairing->run.p->disturbances.count == disturbances)
      break;
    if (!forget_changes(pairing, &start, lap->again, loop)) {
      if (has_no_effect(pairing, within, &start, lap, checkpoint.after.accesses.count) &&
          ends_if_fair(pairing, *within, lap, disturbances))
        return true;
      break;
    }
    checkpoint_restore(pairing, &checkpoint);
  }
  checkpoint_restore(pairing, &checkpoint);
  return false;
}

bool retry_pass(Pairing *pairing, Strand *strand, uint32_t index) {
  Graph *g = pairing->g;
  Machine *m = pairing->after;
  Arrival start = strand->code.items[index];
  Term own = trail_all(g, start.trail);
  Strand within = *strand;
  Lap lap;
  within.trail = trail_add(g, within.trail, own);
  if (!pairing->plan.cuts_loops || !is_held(pairing, &start) || start.laps ||
      start.surroundings.position == strand->surroundings.position ||
      !run_last_attempt(pairing, &within, start, &lap))
    return false;
  m->possible = t_and(g, m->possible, t_not(g, t_and(g, path_of(pairing, &within), lap.fails)));
  machine_assume(m, "an atomic that is tried again succeeds in the end");
  Arrivals code = arrivals_without(&pairing->run, strand->code, index);
  EACH (exit, lap.exits) {
    exit->trail = trail_add(g, start.trail, trail_all(g, exit->trail));
    code = arrivals_with(&pairing->run, code, *exit);
  }
  frontier_set(strand, code);
  return true;
}

bool retry_pass_any(Pairing *pairing, Strand *strand) {
  for (uint32_t i = 0; i < strand->code.count; i++)
    if (retry_pass(pairing, strand, i))
      return true;
  return false;
}
