// The paths of the code that go with one strand: how far to run them, and which of them can happen.
#include "model/isa/symbols.h"
#include "smt/code/pairing.h"

enum { MAX_CERTAIN_LAPS = 300, MAX_APPROACH = 200, MAX_IDLE_STEPS = 24, MAX_IDLE_FORKS = 3 };

bool is_held(const Pairing *pairing, const Arrival *arrival) {
  return arrival_at_header(&pairing->run, arrival) && !arrival->is_released &&
         !pairing->is_passed[arrival->block] && !owes_atomic(pairing, arrival);
}

void frontier_set(Strand *strand, Arrivals code) {
  strand->code = code;
  if (code.count == 1)
    code.items->trail = NULL;
}

static int64_t earliest(const Pairing *pairing, Arrivals code, bool even_held) {
  const Arrival *first = NULL;
  EACH (arrival, code)
    if (!arrival->halt && (even_held || !is_held(pairing, arrival)) &&
        (!first || arrival_precedes(&pairing->run, arrival, first)))
      first = arrival;
  return first ? first - code.items : -1;
}

int64_t frontier_next(const Pairing *pairing, const Strand *strand) {
  return earliest(pairing, strand->code, false);
}

// Whether the samples suggest that the two exclude each other.
static bool is_suspect(Pairing *pairing, Term also, Term own) {
  uint32_t a = samples_holding(pairing->samples, also), b = samples_holding(pairing->samples, own);
  return !(a & b) && (a | b);
}

// Clears the flags of the arrivals that cannot happen. One of them does, so the last is not asked
// about, and a search that finds nothing nearby is the only one to look further.
static void sift(Pairing *pairing, Term path, Term also, Arrivals code, bool *fits, Reach limit) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < code.count; i++)
    count += fits[i];
  for (uint32_t reach = REACH_NEAR, all = count; reach <= limit && count == all; reach++)
    for (uint32_t turn = 0; turn < 2 * code.count && count > 1; turn++) {
      uint32_t i = turn % code.count;
      Term own = trail_all(pairing->g, code.items[i].trail);
      if (fits[i] && (turn < code.count) == (also && is_suspect(pairing, also, own)) &&
          is_excluded(pairing, (Ground){path, pairing->before->undefined}, also, own, reach)) {
        fits[i] = false;
        count--;
      }
    }
}

static Arrivals possible_ones(Pairing *pairing, Term path, Arrivals code, Reach reach) {
  Arena *arena = pairing->g->arena;
  bool *fits = memset(NEW(arena, bool, code.count), true, code.count);
  Arrivals kept = {0};
  sift(pairing, path, 0, code, fits, reach);
  for (uint32_t i = 0; i < code.count; i++)
    if (fits[i])
      PUSH(arena, kept, code.items[i]);
  return kept;
}

static Reach usual_reach(const Pairing *pairing) {
  return is_proof(pairing) ? REACH_MIDDLE : REACH_NEAR;
}

void frontier_prune(Pairing *pairing, Strand *strand, Reach reach) {
  for (uint32_t count = 0; count != strand->code.count;) {
    count = strand->code.count;
    frontier_set(strand, possible_ones(pairing, path_of(pairing, strand), strand->code, reach));
  }
}

static bool gives_up(Pairing *pairing, Term path, const Arrival *arrival) {
  Graph *g = pairing->g;
  Machine *m = pairing->after;
  uint32_t limit = pairing->plan.trips + 1;
  if (arrival->laps <= limit || (!arrival->trail && arrival->laps <= MAX_CERTAIN_LAPS))
    return false;
  if (!pairing->plan.cuts_loops)
    m->unfinished = t_or(g, m->unfinished, t_and(g, path, trail_all(g, arrival->trail)));
  else if (!is_excluded(pairing, (Ground){path, pairing->before->undefined}, 0,
                        trail_all(g, arrival->trail), REACH_FAR))
    machine_fail(m, "a loop that only the code has");
  return true;
}

void frontier_try_step(Pairing *pairing, Strand *strand, uint32_t index, Reach reach) {
  Term path = path_of(pairing, strand);
  Arrival arrival = strand->code.items[index];
  Arrivals onward = {0}, code = arrivals_without(&pairing->run, strand->code, index);
  keep_time(pairing);
  if (!gives_up(pairing, path, &arrival) && !run_retries(pairing, path, arrival, &onward))
    run_advance(&pairing->run, path, arrival, &onward);
  onward = possible_ones(pairing, path, onward, reach);
  EACH (next, onward)
    code = arrivals_with(&pairing->run, code, *next);
  frontier_set(strand, code);
}

void frontier_step(Pairing *pairing, Strand *strand, uint32_t index) {
  frontier_try_step(pairing, strand, index, usual_reach(pairing));
}

void frontier_approach(Pairing *pairing, Strand *strand) {
  for (uint32_t steps = 0; steps < MAX_APPROACH && !has_failed(pairing); steps++) {
    int64_t next = frontier_next(pairing, strand);
    if (next < 0)
      return;
    frontier_step(pairing, strand, (uint32_t)next);
  }
}

void frontier_release(Pairing *pairing, Strand *strand) {
  strand->code = arrivals_without(&pairing->run, strand->code, UINT32_MAX);
  EACH (arrival, strand->code) {
    arrival->is_released = true;
    arrival->laps = 0;
  }
}

static bool run_a_routine(Pairing *pairing, Strand *strand, const char *callee) {
  Run *run = &pairing->run;
  for (uint32_t i = 0; i < strand->code.count; i++) {
    Arrival arrival = strand->code.items[i];
    bool calls = arrival.halt == AT_CALL || arrival.halt == AT_TAIL_CALL;
    const char *name = calls ? symbol_at(run->p, arrival.departure.address) : NULL;
    if (!name || (callee && !strcmp(name, callee)))
      continue;
    run_resume(run, path_of(pairing, strand), &arrival);
    if (!answer_routine(run, name, arrival.halt == AT_TAIL_CALL))
      continue;
    run_answered(run, &arrival);
    frontier_set(strand,
                 arrivals_with(run, arrivals_without(&pairing->run, strand->code, i), arrival));
    return true;
  }
  return false;
}

void frontier_force(Pairing *pairing, Strand *strand, const char *callee) {
  strand->surroundings = surroundings_of(pairing->before);
  while (!has_failed(pairing)) {
    int64_t next = earliest(pairing, strand->code, true);
    if (next < 0 && !run_a_routine(pairing, strand, callee))
      return;
    if (next >= 0)
      frontier_step(pairing, strand, (uint32_t)next);
  }
}

// Arrivals, and for each the arms that it may go with.
typedef struct {
  Arrivals code;
  LIST(bool *) fits;
} Following;

static uint32_t count_fits(const bool *fits, uint32_t arms) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < arms; i++)
    count += fits[i];
  return count;
}

static void add_follower(Pairing *pairing, Following *f, Arrival arrival, bool *fits,
                         uint32_t arms) {
  for (uint32_t i = 0; i < f->code.count; i++)
    if (arrivals_coincide(&f->code.items[i], &arrival)) {
      f->code.items[i] = arrival_union(&pairing->run, f->code.items[i], arrival);
      for (uint32_t arm = 0; arm < arms; arm++)
        fits[arm] |= f->fits.items[i][arm];
      f->fits.items[i] = fits;
      return;
    }
  PUSH(pairing->g->arena, f->code, arrival);
  PUSH(pairing->g->arena, f->fits, fits);
}

static bool may_decide(Pairing *pairing, Term condition, Arrivals code) {
  EACH (arrival, code)
    if (arrival->trail && prover_relates(pairing->prover, condition, arrival->trail->fact))
      return true;
  return false;
}

// Adds arrivals that share the arms in `wanted` among them. Returns whether any arm rules one out.
static bool share_out(Pairing *pairing, Term path, Arms arms, const bool *wanted, Arrivals code,
                      Following *f) {
  Arena *arena = pairing->g->arena;
  bool *table = NEW(arena, bool, code.count *arms.count), *column = NEW(arena, bool, code.count);
  for (uint32_t arm = 0; arm < arms.count; arm++) {
    Term condition = arms.items[arm].condition;
    memset(column, !wanted || wanted[arm], code.count);
    if (!wanted || wanted[arm])
      sift(pairing, path, may_decide(pairing, condition, code) ? condition : 0, code, column,
           usual_reach(pairing));
    for (uint32_t i = 0; i < code.count; i++)
      table[i * arms.count + arm] = column[i];
  }
  bool tells_apart = false;
  for (uint32_t i = 0; i < code.count; i++) {
    bool *fits = table + (size_t)i * arms.count;
    uint32_t count = count_fits(fits, arms.count);
    tells_apart |= count && count < (wanted ? count_fits(wanted, arms.count) : arms.count);
    if (count)
      add_follower(pairing, f, code.items[i], fits, arms.count);
  }
  return tells_apart;
}

static int64_t earliest_shared(const Pairing *pairing, Following f, uint32_t arms) {
  int64_t first = -1;
  for (uint32_t i = 0; i < f.code.count; i++) {
    const Arrival *arrival = &f.code.items[i];
    if (!arrival->halt && !is_held(pairing, arrival) && count_fits(f.fits.items[i], arms) > 1 &&
        (first < 0 || arrival_precedes(&pairing->run, arrival, &f.code.items[first])))
      first = i;
  }
  return first;
}

// The branch may have become a select. So steps that tell no arms apart are taken back: code that
// runs ahead of the IR cannot take over its terms.
static Following follow(Pairing *pairing, Term path, Arms arms, Following f) {
  Following best = f;
  Checkpoint checkpoint = checkpoint_of(pairing);
  for (uint32_t steps = 0, forks = 0; steps < MAX_IDLE_STEPS && forks < MAX_IDLE_FORKS; steps++) {
    int64_t at = has_failed(pairing) ? -1 : earliest_shared(pairing, f, arms.count);
    if (at < 0)
      break;
    Following next = {.code = arrivals_without(&pairing->run, f.code, (uint32_t)at)};
    for (uint32_t i = 0; i < f.code.count; i++)
      if (i != at)
        PUSH(pairing->g->arena, next.fits, f.fits.items[i]);
    Arrivals onward = {0};
    if (!run_retries(pairing, path, f.code.items[at], &onward))
      run_advance(&pairing->run, path, f.code.items[at], &onward);
    forks += onward.count > 1;
    bool tells_apart = share_out(pairing, path, arms, f.fits.items[at], onward, &next);
    f = next;
    if (tells_apart) {
      best = f;
      checkpoint = checkpoint_of(pairing);
      steps = forks = 0;
    }
  }
  checkpoint_restore(pairing, &checkpoint);
  return best;
}

void frontier_follow(Pairing *pairing, const Strand *strand, Arms arms) {
  Term path = path_of(pairing, strand);
  Following f = {0};
  if (arms.count == 1)
    arms.items->code = arrivals_without(&pairing->run, strand->code, UINT32_MAX);
  if (arms.count < 2 || !strand->code.count)
    return;
  share_out(pairing, path, arms, NULL, strand->code, &f);
  f = follow(pairing, path, arms, f);
  for (uint32_t arm = 0; arm < arms.count; arm++)
    for (uint32_t i = 0; i < f.code.count; i++)
      if (f.fits.items[i][arm])
        PUSH(pairing->g->arena, arms.items[arm].code, f.code.items[i]);
}
