// Proves a loop for every number of trips. It is cut at one block of the IR and one instruction of
// the code, and a trip of the one must take the other round too, so that neither ends unless the
// other does.
#include "smt/code/invariant.h"

enum { MAX_ROUNDS = 10, MAX_ENTRIES = 4 };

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

// From the header.
static void run_up_to(Pairing *pairing, const Loop *loop, uint32_t block) {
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
  uint32_t rank = shape->rank[arrival->block];
  return shape->is_header[start->block] && shape->last[start->block] &&
         (rank < shape->rank[start->block] || rank > shape->last[start->block]);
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

static void expect_alike(Pairing *pairing, const Strand *strand) {
  run_resume(&pairing->run, path_of(pairing, strand), strand->code.items);
  expect_surroundings(pairing, strand->surroundings, SIGHT_ALL, "a trip of a loop");
}

static const char *failure_of(const Pairing *pairing) {
  return pairing->before->failure  ? pairing->before->failure
         : pairing->after->failure ? pairing->after->failure
                                   : pairing->g->fault;
}

// Returns NULL once the strands that leave the loop wait at its exits, or else what went wrong.
static const char *find_invariant(Cut *cut) {
  Pairing *pairing = cut->pairing;
  Invariant *invariant = cut->invariant;
  Outset outset = outset_of(pairing);
  for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
    if (!invariant->has_ranges && has_own_counter(pairing->g, invariant))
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
      return is_whole ? failure_of(pairing) : "no invariant keeps the code in step with a loop";
    }
    outset_restore(pairing, &outset);
  }
  return "no invariant was found for a loop";
}

// A register that is yet to be chosen must be one value for all trips, and older than they are.
static void fix_registers(Pairing *pairing, Strand *strand) {
  Processor *p = pairing->run.p;
  frontier_release(pairing, strand);
  run_resume(&pairing->run, path_of(pairing, strand), strand->code.items);
  for (uint32_t unit = 0; unit < p->units.count; unit++)
    if (p->state.units[unit] == CLOBBERED)
      processor_read(p, unit_field(p, unit));
  run_suspend(&pairing->run, strand->code.items);
}

static const char *cut_here(Pairing *pairing, const Loop *loop, Strand entry) {
  Graph *g = pairing->g;
  frontier_prune(pairing, &entry, REACH_FAR);
  if (entry.code.count != 1)
    return entry.code.count ? "the code branches where the IR begins a loop" : NULL;
  fix_registers(pairing, &entry);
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

// Where to cut: at which block of the IR, and after the code has come to how many headers.
typedef struct {
  uint32_t block, headers;
} Attempt;

static const char *try_cut(Pairing *pairing, const Loop *loop, Strand entry, Attempt how) {
  if (how.block != loop->header) {
    PUSH(pairing->g->arena, pairing->waiting[loop->header], entry);
    run_up_to(pairing, loop, how.block);
    if (has_failed(pairing) || !pairing->waiting[how.block].count)
      return failure_of(pairing);
    entry = strands_take(pairing, how.block, 1).items[0];
  }
  for (uint32_t i = 0; i < how.headers; i++) {
    if (i)
      frontier_release(pairing, &entry);
    frontier_approach(pairing, &entry);
  }
  return has_failed(pairing) ? failure_of(pairing) : cut_here(pairing, loop, entry);
}

// The back end may copy the test at a loop's top to its bottom, and begin the loop after it.
static uint32_t block_after_test(const Pairing *pairing, const Loop *loop, uint32_t test) {
  uint32_t inside = NO_BLOCK, count = 0;
  EACH (successor, pairing->before->function->blocks.items[test].successors)
    if (loop->contains[*successor] && *successor != inside) {
      inside = *successor;
      count++;
    }
  return count == 1 && inside != loop->header && pairing->flow.loop_of[inside] == loop ? inside
                                                                                       : NO_BLOCK;
}

static void prove_from(Pairing *pairing, const Loop *loop, Strand entry) {
  uint32_t rotated = block_after_test(pairing, loop, loop->header);
  const Invariant *known = pairing->invariants[loop->header];
  Attempt attempts[] = {{loop->header, 1}, {rotated, 1}, {loop->header, 0}, {loop->header, 2}};
  Outset outset = outset_of(pairing);
  const char *first = NULL;
  for (size_t i = known && known->block == rotated; i < COUNT_OF(attempts) && !pairing->is_lost;
       i++) {
    if (attempts[i].block == NO_BLOCK)
      continue;
    const char *obstacle = try_cut(pairing, loop, entry, attempts[i]);
    if (!obstacle)
      return;
    first = first ? first : obstacle;
    outset_restore(pairing, &outset);
  }
  pairing->is_lost = true;
  machine_fail(pairing->before, "%s", first);
}

void loop_prove(Pairing *pairing, const Loop *loop) {
  if (pairing->is_survey) {
    survey_loop(pairing, loop);
    return;
  }
  Strands entries = strands_take(pairing, loop->header, MAX_ENTRIES);
  EACH (entry, entries)
    if (!has_failed(pairing))
      prove_from(pairing, loop, *entry);
}
