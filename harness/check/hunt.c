#include "harness/check/hunt.h"

#include "model/backend/evaluate.h"
#include "model/backend/probe.h"
#include "model/base/clock.h"
#include "model/state/wave.h"
#include "smt/refine/candidate.h"

#include <math.h>
#include <string.h>

enum { FEW_LANES = 3, FULL_WAVE_PROBES = 64 };

static bool ends_search(Result result) {
  return result.verdict == VERDICT_REFUTED || result.verdict == VERDICT_INVALID ||
         result.verdict == VERDICT_ERROR;
}

static Result try_plan(const Question *question, Plan plan) {
  Result result;
  Subject *subject = attempt_prepare(question, plan, &result);
  if (subject && attempt_write_query(question, subject))
    return (Result){.verdict = VERDICT_TESTED};
  return subject ? attempt_decide(question, subject) : result;
}

static bool is_free_of_floats(Graph *g, Term t) {
  Terms cone = term_cone(g, g->arena, &t, 1);
  EACH (below, cone)
    if (term_op(g, *below) >= T_FNEG)
      return false;
  return true;
}

// Slack in float results does not excuse a stray access or an endless loop that no float decides.
static void keep_exact_rules(Query *q) {
  uint32_t kept = 0;
  EACH (obligation, q->obligations)
    if (obligation->is_rule && is_free_of_floats(q->g, obligation->guard))
      q->obligations.items[kept++] = *obligation;
  q->obligations.count = kept;
  q->has_effects = true;
  q->approximate = !is_free_of_floats(q->g, caveats_any(q->g, q->excuses));
}

// A search that is only worth a counterexample gets a share of the time.
static Result search_briefly(const Question *question, Plan plan, double seconds) {
  Question brief = *question;
  brief.deadline = soon(question->deadline, seconds);
  Result found = {.verdict = VERDICT_TESTED};
  Subject *subject =
      clock_seconds() < brief.deadline ? attempt_prepare(&brief, plan, &found) : NULL;
  if (subject && subject->query->approximate)
    keep_exact_rules(subject->query);
  if (subject)
    found = subject_result(subject, refine(brief.solver, subject->query, brief.deadline));
  return found;
}

static bool refutes(const Question *question, Plan plan, double seconds, Result *result) {
  Result found = search_briefly(question, plan, seconds);
  if (ends_search(found))
    *result = found;
  return ends_search(found);
}

static uint64_t lanes_in(const Subject *subject, const Witness *witness) {
  return evaluate(subject->g->arena, subject->g, subject->before->wave->entry, witness).limbs[0];
}

// Random values differ in all lanes, so a waterfall loop takes the most trips that it can.
static bool full_wave_refutes(const Question *question, Plan plan, Result *result) {
  Result found;
  Subject *subject =
      attempt_prepare(question, plan_with_lanes(question->arena, plan, UINT64_MAX), &found);
  uint64_t tried = 0;
  ProbeLimits limits = {1, FULL_WAVE_PROBES, question->deadline};
  const Witness *candidate =
      subject ? probe(subject->g, query_candidates(subject->query), limits, &tried) : NULL;
  if (!candidate)
    return false;
  found = attempt_candidate(question, subject, candidate);
  if (ends_search(found))
    *result = found;
  return ends_search(found);
}

// A counterexample with a few lanes anywhere only tells which lanes to fix.
static Result try_few_lanes(const Question *question, Plan plan) {
  Result result;
  Plan few = plan;
  few.few_lanes = FEW_LANES;
  Subject *subject = attempt_prepare(question, few, &result);
  if (!subject)
    return result;
  if (attempt_write_query(question, subject))
    return (Result){.verdict = VERDICT_TESTED};
  Refinement refinement = refine(question->solver, subject->query, question->deadline);
  if (refinement.finding == DIFFERS) {
    plan = plan_with_lanes(question->arena, plan, lanes_in(subject, refinement.witness));
    if (refutes(question, plan, question->options->timeout, &result))
      return result;
    return (Result){.verdict = VERDICT_UNSUPPORTED,
                    .reason = "a difference that needs undefined behaviour in another lane"};
  }
  result = subject_result(subject, refinement);
  if (result.verdict == VERDICT_PROVED) {
    result.verdict = VERDICT_BOUNDED;
    result.reason =
        arena_printf(question->arena, "up to %d active lanes and %u iterations of each loop",
                     FEW_LANES, plan.trips);
  }
  return result;
}

// Fixed lanes come first, since they are cheap, and few of them make the plainest table.
static Result search_waves(const Question *question, Plan plan, const Lead *lead) {
  const double seconds = question->options->timeout / 6;
  Arena *arena = question->arena;
  Result result;
  const uint64_t masks[] = {1, 3, 1 | UINT64_C(1) << (plan.wave_width - 1)};
  for (size_t i = 0; i < COUNT_OF(masks); i++)
    if (refutes(question, plan_with_lanes(arena, plan, masks[i]), seconds, &result))
      return result;
  if (question->options->timeout > 0 && full_wave_refutes(question, plan, &result))
    return result;
  result = try_few_lanes(question, plan);
  if (lead->witness && !ends_search(result))
    refutes(question, plan_with_lanes(arena, plan, lanes_in(lead->subject, lead->witness)), seconds,
            &result);
  return result;
}

Plan plan_for_inputs(const Subject *subject, Plan plan, const Witness *witness) {
  Graph *g = subject->g;
  plan.trips = PINNED_TRIPS;
  plan.only_trips = true;
  EACH (leaf, g->leaves)
    if (leaf->role == ROLE_INPUT && !starts_with(leaf->name, "poison("))
      plan = plan_pinned(g->arena, plan, leaf->name, evaluate(g->arena, g, leaf->term, witness));
  return plan;
}

// Pointer arguments that are far apart, so that a long run neither wraps nor overlaps.
static Plan with_pointers_apart(Arena *arena, const Function *function, Plan plan) {
  uint64_t address = 0;
  EACH (argument, function->arguments) {
    Register reg = function->registers.items[argument->reg];
    if (reg.type.pointer)
      plan = plan_pinned(arena, plan, reg.name,
                         bits_from_u64(arena, type_size(reg.type), address += 1 << 20));
  }
  return plan;
}

static bool long_run_refutes(const Question *question, Plan plan, const Subject *proof, Term wish,
                             Result *result) {
  const double seconds = question->options->timeout / 6;
  Graph *g = proof->g;
  Term defined = t_not(g, caveats_any(g, proof->before->undefined));
  Term goal = t_and(g, wish, t_and(g, defined, proof->before->possible));
  Answer answer =
      decide(question->solver, g, goal, EFFORT_QUICK, soon(question->deadline, seconds));
  if (answer.outcome != POSSIBLE)
    return false;
  plan =
      with_pointers_apart(g->arena, question->before, plan_for_inputs(proof, plan, answer.witness));
  return refutes(question, plan, seconds, result);
}

// Inputs on which the proof fails within reach, if there are any, and else just many trips.
static void search_long_runs(const Question *question, Plan plan, const Subject *proof,
                             Result *result) {
  Graph *g = proof->g;
  const Induction *induction = proof->plan.induction;
  const uint64_t most = PINNED_TRIPS - TRIPS, ranges[] = {16, most};
  Term mismatch = query_mismatch(proof->query);
  for (size_t i = 0; i < COUNT_OF(ranges); i++)
    if (long_run_refutes(question, plan, proof,
                         t_and(g, mismatch, induction_lasts(induction, g, 1, ranges[i])), result))
      return;
  long_run_refutes(question, plan, proof, induction_lasts(induction, g, most, most), result);
}

// Deeper runs can be much harder, so the bound is the deepest that is settled in time.
static Result deepest_bound(const Question *question, Plan plan) {
  Question brief = *question;
  Result best = {.verdict = VERDICT_TESTED};
  bool writes = question->options->smt2;
  for (plan.trips = writes ? TRIPS : 1; plan.trips <= TRIPS; plan.trips *= 2) {
    plan.only_trips = plan.trips < TRIPS;
    if (best.verdict == VERDICT_BOUNDED)
      brief.deadline = soon(question->deadline, question->options->timeout / 8);
    if (plan.trips > 1 && !writes && clock_seconds() > question->deadline)
      break;
    Result result = try_plan(&brief, plan);
    if (result.verdict == VERDICT_PROVED || result.doubtful || ends_search(result))
      return result;
    if (result.verdict != VERDICT_BOUNDED && best.verdict == VERDICT_BOUNDED)
      break;
    best = result;
  }
  return best;
}

bool ends_with_pointers_apart(const Question *question, Plan plan, Result *result) {
  const double LEAST_SECONDS = 0.1, seconds = fmax(question->options->timeout / 8, LEAST_SECONDS);
  Plan simple = with_pointers_apart(question->arena, question->before, plan);
  simple.only_trips = true;
  for (simple.trips = 2; simple.pins.count && simple.trips <= TRIPS; simple.trips *= 2) {
    double start = clock_seconds();
    Result found = search_briefly(question, simple, seconds);
    // With twice the trips, even a search that ends in time takes several times as long.
    bool is_clear = found.verdict == VERDICT_PROVED;
    double now = clock_seconds(), needed = is_clear ? 3 * (now - start) : 0;
    if (ends_search(found) || (start < question->deadline && now + needed > question->deadline)) {
      *result = ends_search(found) || found.doubtful
                    ? found
                    : (Result){.verdict = VERDICT_TESTED, .tested = found.tested};
      return true;
    }
  }
  return false;
}

Result search_counterexample(const Question *question, Plan plan, const Lead *lead) {
  if (plan.wave_width)
    return search_waves(question, plan, lead);
  Result result;
  if (ends_with_pointers_apart(question, plan, &result))
    return result;
  result = deepest_bound(question, plan);
  if (lead->subject && result.verdict != VERDICT_PROVED && !ends_search(result) &&
      clock_seconds() < question->deadline)
    search_long_runs(question, plan, lead->subject, &result);
  return result;
}
