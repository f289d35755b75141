#include "harness/check/loops.h"

#include "harness/check/hunt.h"
#include "model/backend/evaluate.h"
#include "model/base/clock.h"
#include "model/state/wave.h"

enum { SAMPLED_TRIPS = 3, MAX_REVISIONS = 4, SHORT_COUNT = 65536 };

bool has_loops(const Question *question) {
  const Function *sides[] = {question->before, question->after};
  for (size_t i = 0; i < COUNT_OF(sides); i++)
    if (sides[i] && !sides[i]->malformed.message && flow_of(question->arena, sides[i]).loops.count)
      return true;
  return false;
}

Plan simplest_plan(const Question *question) {
  Plan plan = plan_usual(question->before, question->after, question->options);
  if (!plan.wave_width || has_loops(question))
    return plan;
  Result failure;
  const Subject *subject = subject_planned(question->arena, question->before, question->after,
                                           question->options, plan, &failure);
  if (subject && !subject->before->wave->crossed && !subject->after->wave->crossed)
    plan.wave_width = 0;
  return plan;
}

// Returns the short run that the proposal was made from, or NULL if none was.
static const Subject *propose(const Question *question, Plan plan, Induction *induction) {
  if (!has_ordinary_loops(question->arena, question->before,
                          target_find(question->options->triple)))
    return NULL;
  plan.trips = SAMPLED_TRIPS;
  plan.only_trips = plan.samples = true;
  if (plan.wave_width)
    plan = plan_with_lanes(question->arena, plan, 1);
  Result failure;
  const Subject *sample = subject_planned(question->arena, question->before, question->after,
                                          question->options, plan, &failure);
  if (sample)
    induction_propose(induction, sample->before, sample->after);
  return sample;
}

// The query is about a lane that is active, so a wave without any needs a question of its own.
static bool empty_wave_agrees(const Question *question, const Subject *subject) {
  Graph *g = subject->g;
  const Wave *before = subject->before->wave, *after = subject->after->wave;
  if (!before)
    return true;
  Term differs = t_and(g, t_is_zero(g, before->entry), t_ne(g, before->exit, after->exit));
  return decide(question->solver, g, differs, EFFORT_QUICK, question->deadline).outcome ==
         IMPOSSIBLE;
}

static const char *obstacle_of(const Subject *subject, Refinement refinement) {
  Graph *g = subject->g;
  if (refinement.finding != DIFFERS)
    return refinement.reason ? refinement.reason : "the solver ran out of time";
  const char *name = "an output";
  for (uint32_t i = subject->query->obligations.count; i--;) {
    const Obligation *obligation = &subject->query->obligations.items[i];
    Term fails = obligation_fails(subject->query, obligation);
    if (!bits_is_zero(evaluate(g->arena, g, fails, refinement.witness)))
      name = obligation->name;
  }
  const char *where = "";
  EACH (input, subject->before->inputs)
    if (subject->before->function->is_ir &&
        !subject->before->function->registers.items[input->reg == NO_REGISTER ? 0 : input->reg]
             .type.pointer)
      where = arena_printf(
          g->arena, "%s%s %s = %s", where, *where ? "," : " with", input->name,
          bits_format(g->arena, evaluate(g->arena, g, input->bits, refinement.witness)));
  return arena_printf(g->arena, "cannot exclude a difference (%s)%s", name, where);
}

static double halfway(const Question *question) {
  return (clock_seconds() + question->deadline) / 2;
}

// The query gives no counterexample, so none need be trustworthy.
static Refinement refine_for_proof(const Question *question, Subject *subject, double deadline) {
  subject->query->doubts.count = 0;
  return refine(question->solver, subject->query, deadline);
}

// Returns true if `*result` is the verdict. Otherwise the lead says what went wrong.
static bool prove(const Question *question, Plan plan, Lead *lead, Result *result) {
  const double LEAST_SECONDS = 30; // to find the invariants that a query is written with
  bool loops = has_loops(question), only_writes = question->options->timeout <= 0;
  double deadline = loops ? halfway(question) : question->deadline;
  Induction *induction =
      induction_new(question->arena, question->solver,
                    only_writes ? deadline + LEAST_SECONDS : deadline, question->options->smt2);
  const Subject *sample = propose(question, plan, induction);
  plan.induction = induction;
  Subject *subject = attempt_prepare(question, plan, result);
  for (int i = 0; !subject && i < MAX_REVISIONS && induction_revised(induction); i++)
    subject = attempt_prepare(question, plan, result);
  *lead = (Lead){.subject = subject, .obstacle = result->reason};
  if (!subject)
    return !loops || result->verdict == VERDICT_SKIPPED;
  *result = (Result){.verdict = VERDICT_TESTED};
  if (attempt_write_query(question, subject))
    return true;
  Refinement refinement = loops ? refine_for_proof(question, subject, deadline)
                                : refine(question->solver, subject->query, deadline);
  if (refinement.finding == REFINES && !empty_wave_agrees(question, subject)) {
    lead->obstacle = "cannot exclude a changed exec mask when no lane is active";
    return false;
  }
  if (refinement.finding == DIFFERS ||
      (loops && refinement.finding != REFINES && refinement.finding != VACUOUS)) {
    lead->obstacle = obstacle_of(subject, refinement);
    lead->witness = refinement.witness;
    return false;
  }
  *result = subject_result(subject, refinement);
  if (loops && result->verdict == VERDICT_PROVED)
    result->method = refinement.methods.count
                         ? arena_printf(question->arena, "induction+%s", result->method)
                         : "induction";
  if (sample && observes_nothing(sample) && result->verdict == VERDICT_PROVED)
    *result = (Result){.verdict = VERDICT_SKIPPED, .reason = "nothing observable"};
  return true;
}

// A fault at counter wrap is beyond any run, but the proof may still hold for short counts.
static bool prove_short_counts(const Question *question, Lead *lead, Result *result) {
  Plan plan = lead->subject->plan;
  if (plan.wave_width || question->options->smt2 ||
      !induction_limit_trips(plan.induction, SHORT_COUNT))
    return false;
  Subject *subject = attempt_prepare(question, plan, result);
  lead->subject = subject;
  lead->witness = NULL;
  if (!subject)
    return false;
  Refinement refinement = refine_for_proof(question, subject, halfway(question));
  if (refinement.finding != REFINES)
    return false;
  *result = subject_result(subject, refinement);
  result->verdict = VERDICT_BOUNDED;
  result->method = "induction";
  result->reason = arena_printf(question->arena, "trip counts up to %d", SHORT_COUNT);
  return true;
}

Result decide_loops(const Question *question, Plan plan) {
  Result result = {0};
  Lead lead;
  if (prove(question, plan, &lead, &result))
    return result;
  if (!lead.subject || !prove_short_counts(question, &lead, &result))
    result = search_counterexample(question, plan, &lead);
  if (result.verdict == VERDICT_BOUNDED)
    result.reason =
        arena_printf(question->arena, "%s; no proof beyond: %s", result.reason, lead.obstacle);
  return result;
}
