// Proves a loop for every number of trips. It is cut at one block of the IR and one instruction of
// the code, and a trip of the one must take the other round too, so that neither ends unless the
// other does.
#include "smt/code/invariant.h"

enum { MAX_ROUNDS = 10 };

Outset outset_of(const Pairing *pairing) {
  size_t size = pairing->before->function->blocks.count * sizeof *pairing->waiting;
  return (Outset){checkpoint_of(pairing), arena_copy(pairing->g->arena, pairing->waiting, size)};
}

void outset_restore(Pairing *pairing, const Outset *outset) {
  checkpoint_restore(pairing, &outset->checkpoint);
  memcpy(pairing->waiting, outset->waiting,
         pairing->before->function->blocks.count * sizeof *pairing->waiting);
}

static bool only_waits_at(const Pairing *pairing, const Loop *loop, uint32_t block) {
  EACH (other, pairing->flow.order)
    if (loop->contains[*other] && *other != block && pairing->waiting[*other].count)
      return false;
  return true;
}

void run_up_to(Pairing *pairing, const Loop *loop, uint32_t block) {
  source_run(pairing, loop, NO_BLOCK, block);
  if (!has_failed(pairing) && !only_waits_at(pairing, loop, block))
    machine_fail(pairing->before, "a trip that passes by the loop's cut");
}

void run_trip(Pairing *pairing, const Loop *loop, Strand strand) {
  PUSH(pairing->g->arena, pairing->waiting[strand.block], strand);
  source_run(pairing, loop, strand.block, NO_BLOCK);
  if (strand.block != loop->header)
    run_up_to(pairing, loop, strand.block);
}

static bool is_back(const Arrival *arrival, const Arrival *start) {
  return arrivals_coincide(arrival, start) && arrival->steps > start->steps;
}

static bool has_left(const Shape *shape, const Arrival *arrival, const Arrival *start) {
  return shape->is_header[start->block] && shape->last[start->block] &&
         !shape_loop_holds(shape, start->block, arrival->block);
}

// Keeps the code that comes round to the start. Returns false if there may be other code.
static bool bring_back(Pairing *pairing, Strand *strand, const Arrival *start) {
  enum { MAX_STEPS = 60 };
  Graph *g = pairing->g;
  for (uint32_t steps = 0; steps < MAX_STEPS && !has_failed(pairing); steps++) {
    const Arrival *next = NULL;
    EACH (arrival, strand->code)
      if (!arrival->halt && !is_held(pairing, arrival) && !is_back(arrival, start) &&
          !has_left(pairing->run.shape, arrival, start) &&
          (!next || arrival_precedes(&pairing->run, arrival, next)))
        next = arrival;
    if (next)
      frontier_step(pairing, strand, (uint32_t)(next - strand->code.items));
    else
      break;
  }
  Arrivals back = {0};
  bool is_whole = true;
  EACH (arrival, strand->code)
    if (is_back(arrival, start))
      PUSH(g->arena, back, *arrival);
    else
      is_whole = is_whole && is_excluded(pairing, ground_of(pairing, strand), 0,
                                         trail_all(g, arrival->trail), REACH_FAR);
  if (!is_whole && back.count)
    strand->trail = trail_add(g, strand->trail, trail_all(g, back.items->trail));
  frontier_set(strand, back);
  return is_whole;
}

// Joins the strands that end a trip. There may be none.
static Strands end_trip(Pairing *pairing, const Strand *now, bool *is_whole) {
  Strands ended = pairing->waiting[now->block];
  pairing->waiting[now->block] = (Strands){0};
  EACH (strand, ended) {
    Strand back = *strand;
    *is_whole &= bring_back(pairing, &back, now->code.items);
    if (back.code.count)
      PUSH(pairing->g->arena, pairing->waiting[now->block], back);
  }
  return strands_take(pairing, now->block, 1);
}

// Whether the code leaves with each strand that has left the loop on this trip.
static bool leaves_in_step(Pairing *pairing, const Outset *outset, const Arrival *start) {
  for (uint32_t block = 0; block < pairing->before->function->blocks.count; block++)
    for (uint32_t i = outset->waiting[block].count; i < pairing->waiting[block].count; i++) {
      Strand *strand = &pairing->waiting[block].items[i];
      for (uint32_t k = 0; strand->code.count > 1 && k < strand->code.count; k++) {
        const Arrival *arrival = &strand->code.items[k];
        if (!is_back(arrival, start))
          continue;
        if (!is_excluded(pairing, ground_of(pairing, strand), 0,
                         trail_all(pairing->g, arrival->trail), REACH_FAR))
          return false;
        frontier_set(strand, arrivals_without(&pairing->run, strand->code, k));
      }
    }
  return true;
}

static void expect_alike(Pairing *pairing, const Strand *strand) {
  run_resume(&pairing->run, path_of(pairing, strand), strand->code.items);
  expect_surroundings(pairing, strand->surroundings, SIGHT_ALL, "a trip of a loop");
}

const char *failure_of(const Pairing *pairing) {
  return pairing->before->failure  ? pairing->before->failure
         : pairing->after->failure ? pairing->after->failure
                                   : pairing->g->fault;
}

static const char *find_invariant(Cut *cut) {
  Pairing *pairing = cut->pairing;
  Invariant *invariant = cut->invariant;
  Outset outset = outset_of(pairing);
  bool needs_ranges = false;
  for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
    if (!invariant->has_ranges && (needs_ranges || has_own_counter(pairing->g, invariant)))
      survey_ranges(cut);
    if (!invariant->keeps_surroundings)
      expect_alike(pairing, &cut->entry);
    bool is_whole = true;
    Strand now = invariant_suppose(cut, true);
    run_trip(pairing, cut->loop, now);
    Strands then = has_failed(pairing) ? (Strands){0} : end_trip(pairing, &now, &is_whole);
    if (has_failed(pairing))
      return failure_of(pairing);
    if (!invariant_revise(cut, &now, then.count ? then.items : NULL)) {
      if (!invariant->keeps_surroundings && then.count)
        expect_alike(pairing, then.items);
      if (is_whole && pairing->is_astray == outset.checkpoint.is_astray &&
          leaves_in_step(pairing, &outset, now.code.items))
        return failure_of(pairing);
      if (invariant->has_ranges)
        return "no invariant keeps the code in step with a loop";
      needs_ranges = true;
    }
    outset_restore(pairing, &outset);
  }
  return "no invariant was found for a loop";
}

// A register that is yet to be chosen must be one value for all trips, and older than they are.
static void fix_registers(Pairing *pairing, Strand *strand) {
  Processor *p = pairing->run.p;
  frontier_release(pairing, strand);
  run_resume_merged(&pairing->run, path_of(pairing, strand), strand->code.items);
  for (uint32_t unit = 0; unit < p->units.count; unit++)
    if (p->state.units[unit] == CLOBBERED)
      processor_read(p, unit_field(p, unit));
  run_suspend(&pairing->run, strand->code.items);
}

// The bits of the register that hold this value, if the two sides have made it in different ways.
static Term holder_of(Pairing *pairing, const Strand *strand, Element value) {
  Graph *g = pairing->g;
  const Term *units = strand->code.items->state.units;
  uint32_t width = term_width(g, value.bits);
  Terms likely = {0};
  for (uint32_t unit = 0; unit < pairing->run.p->units.count; unit++) {
    if (units[unit] == CLOBBERED || units[unit] == AS_ON_ENTRY ||
        term_width(g, units[unit]) < width)
      continue;
    Term held = t_zext(g, units[unit], width);
    if (held == value.bits)
      return 0;
    if (samples_agree(pairing->samples, held, value.bits))
      PUSH(g->arena, likely, held);
  }
  EACH (held, likely)
    if (!is_open(pairing, *held) &&
        are_equal(pairing, ground_of(pairing, strand), t_not(g, value.poison), value.bits, *held,
                  REACH_MIDDLE))
      return *held;
  return 0;
}

// The first trip stays in step only if both sides begin it with the same terms. The bits of poison
// do not matter, so the IR can take over those of the code.
static void share_first_values(Pairing *pairing, const Loop *loop, Strand *entry) {
  Graph *g = pairing->g;
  Registers registers = pairing->live.at[entry->block];
  RegisterSlot *live = arena_copy(g->arena, entry->live, registers.count * sizeof *live);
  for (uint32_t i = 0; i < registers.count; i++) {
    Value value = live[i].latest;
    if (!loop->contains[pairing->live.home[registers.items[i]]] || value.count != 1 ||
        term_width(g, value.at->bits) == 1 || term_is_const(g, value.at->bits) ||
        is_open(pairing, value.at->bits))
      continue;
    Element shared = {holder_of(pairing, entry, *value.at), value.at->poison};
    if (shared.bits)
      live[i].latest.at = live[i].merged.at = arena_copy(g->arena, &shared, sizeof shared);
  }
  entry->live = live;
}

const char *cut_here(Pairing *pairing, const Loop *loop, Strand entry) {
  Graph *g = pairing->g;
  frontier_prune(pairing, &entry, REACH_FAR);
  if (entry.code.count != 1)
    return entry.code.count ? "the code branches where the IR begins a loop" : NULL;
  fix_registers(pairing, &entry);
  share_first_values(pairing, loop, &entry);
  const Invariant *known = pairing->invariants[loop->header];
  if (known && (known->block != entry.block || !arrivals_coincide(&known->place, entry.code.items)))
    known = NULL;
  for (Outset outset = outset_of(pairing);; known = NULL) {
    Cut cut = {pairing,
               loop,
               .entry = entry,
               .ground = ground_of(pairing, &entry),
               .border = g->nodes.count,
               .number = pairing->borders.count};
    PUSH(g->arena, pairing->borders, cut.border);
    cut.trips = term_leaf(g, ROLE_AFTER, arena_printf(g->arena, "loop%u.trips", cut.number), 64);
    invariant_begin(&cut, known);
    const char *obstacle = find_invariant(&cut);
    if (!obstacle)
      pairing->invariants[loop->header] = cut.invariant;
    if (!obstacle || !known || pairing->is_lost)
      return obstacle;
    outset_restore(pairing, &outset);
  }
}
