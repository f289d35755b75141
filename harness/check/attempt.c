#include "harness/check/attempt.h"

#include "harness/check/code.h"
#include "model/base/clock.h"
#include "model/facts/settle.h"

#include <math.h>

bool observes_nothing(const Subject *subject) {
  EACH (obligation, subject->query->obligations)
    if (!obligation->is_rule)
      return false;
  return !subject->query->has_effects;
}

static const Result nothing_observable = {.verdict = VERDICT_SKIPPED,
                                          .reason = "nothing observable"};

static bool has_no_purpose(const Subject *subject) {
  return observes_nothing(subject) && term_is_zero(subject->g, subject->before->unfinished);
}

// The allowance keeps some seconds for explaining an answer. Long machine code that is still being
// run by then will give none.
static Subject *planned_in_time(const Question *question, Plan plan, Result *failure) {
  const CheckOptions *options = question->options;
  double least = fmin(0.5, 0.1 + options->timeout / 2);
  Allowance unlimited = {0}, *allowance = options->allowance ? options->allowance : &unlimited;
  double deadline = allowance->deadline;
  if (options->timeout > 0 && !plan.guide && question->after && question->after->is_assembly &&
      prefers_steps(question))
    allowance->deadline = fmin(deadline, fmax(question->deadline, clock_seconds()) +
                                             fmax(least, options->timeout / 4));
  Subject *subject =
      subject_planned(question->arena, question->before, question->after, options, plan, failure);
  allowance->deadline = deadline;
  return subject;
}

Subject *attempt_prepare(const Question *question, Plan plan, Result *failure) {
  Subject *subject = planned_in_time(question, plan, failure);
  if (subject) {
    subject->solver = question->solver;
    subject->deadline = question->deadline;
    subject->after->unbacked.count *= !question->options->promises_hold;
  }
  // Even where `before` does nothing, `after` can break a rule or change an interface.
  if (!subject || !has_no_purpose(subject) || subject->query->obligations.count ||
      subject->after->unbacked.count || facts_left_over(subject->before, subject->after))
    return subject;
  *failure = nothing_observable;
  return NULL;
}

void note_bound(const Question *question, const Subject *subject, Result *result) {
  Graph *g = subject->g;
  Term longer = t_or(g, subject->before->unfinished, subject->after->unfinished);
  if (result->verdict != VERDICT_PROVED || term_is_zero(g, longer) ||
      decide(question->solver, g, longer, EFFORT_QUICK, question->deadline).outcome == IMPOSSIBLE)
    return;
  result->verdict = VERDICT_BOUNDED;
  result->reason = arena_printf(g->arena, "up to %u iterations of each loop", subject->plan.trips);
}

Result attempt_decide(const Question *question, Subject *subject) {
  Result result =
      subject_result(subject, refine(question->solver, subject->query, question->deadline));
  note_bound(question, subject, &result);
  return result.verdict == VERDICT_PROVED && has_no_purpose(subject) ? nothing_observable : result;
}

Result attempt_candidate(const Question *question, Subject *subject, const Witness *candidate) {
  return subject_result(
      subject, refine_candidate(question->solver, subject->query, candidate, question->deadline));
}

bool attempt_write_query(const Question *question, const Subject *subject) {
  const CheckOptions *options = question->options;
  if (options->smt2)
    smt2_write(options->smt2, subject->g, query_mismatch(subject->query));
  return options->smt2 && options->timeout <= 0;
}
