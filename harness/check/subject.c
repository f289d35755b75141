#include "harness/check/subject.h"

#include "harness/check/counterexample.h"
#include "harness/check/gate.h"
#include "model/backend/evaluate.h"
#include "model/facts/settle.h"
#include "model/ops/control.h"

static Machine *run_side(Subject *subject, const Function *function, const Function *counterpart,
                         Result *failure) {
  Machine *m = machine_new(subject->g, &subject->setting, function, counterpart, subject->before);
  if (function->malformed.message) {
    m->malformed = true;
    machine_fail(m, "%s", function->malformed.message);
  } else {
    plan_run(&subject->plan, m);
    if (!m->failure && m->side == ROLE_BEFORE)
      facts_rely(m);
    else if (!m->failure)
      facts_settle(subject->before, m);
    if (subject->before && subject->before->failure)
      machine_fail(m, "%s", subject->before->failure);
  }
  if (!m->failure && !subject->g->fault)
    return m;
  bool invalid = m->malformed && m->side == ROLE_AFTER;
  *failure = (Result){.verdict = invalid ? VERDICT_INVALID : VERDICT_UNSUPPORTED,
                      .reason = m->failure ? m->failure : subject->g->fault};
  return NULL;
}

Subject *subject_new(Arena *arena, const Function *before, const Function *after,
                     const CheckOptions *options, Result *failure) {
  return subject_planned(arena, before, after, options, plan_usual(before, after, options),
                         failure);
}

Subject *subject_begun(Arena *arena, const CheckOptions *options, Plan plan) {
  Subject *subject = NEW(arena, Subject, 1);
  subject->plan = plan;
  subject->g = graph_new(arena);
  subject->g->raw = options->raw;
  subject->g->float_algebra = options->float_algebra;
  subject->g->allowance = options->allowance;
  subject->setting =
      (Setting){.target = target_find(options->triple),
                .triple = options->triple && *options->triple ? options->triple : NULL,
                .cpu = options->cpu,
                .features = options->features,
                .all_targets = all_targets,
                .strict_poison = options->strict_poison,
                .loose_floats = options->loose_floats,
                .flags = options->flags,
                .release = options->release};
  return subject;
}

Subject *subject_planned(Arena *arena, const Function *before, const Function *after,
                         const CheckOptions *options, Plan plan, Result *failure) {
  if (after && after->is_assembly)
    return subject_of_code(arena, before, after, options, plan, failure);
  Subject *subject = subject_begun(arena, options, plan);
  subject->setting.callees = function_callees(arena, before, subject->setting.target);
  subject->before = run_side(subject, before, after, failure);
  if (subject->before)
    subject->after = after ? run_side(subject, after, before, failure) : subject->before;
  if (!subject->after)
    return NULL;
  subject->query = query_of(subject->before, subject->after);
  const char *reason = subject->g->fault ? subject->g->fault : subject->query->failure;
  if (reason && after)
    *failure = (Result){.verdict = VERDICT_UNSUPPORTED, .reason = reason};
  return reason && after ? NULL : subject;
}

static Strings assumptions(const Subject *subject) {
  Arena *arena = subject->g->arena;
  Strings all = {0};
  EACH (assumption, subject->before->assumes)
    strings_add(arena, &all, *assumption);
  EACH (assumption, subject->after->assumes)
    strings_add(arena, &all, *assumption);
  return all;
}

static const char *joined_methods(Arena *arena, Strings methods) {
  const char *joined = NULL;
  EACH (method, methods)
    joined = joined ? arena_printf(arena, "%s+%s", joined, *method) : *method;
  return joined;
}

Result subject_result(Subject *subject, Refinement refinement) {
  Result result = {.method = joined_methods(subject->g->arena, refinement.methods),
                   .assumes = assumptions(subject)};
  switch (refinement.finding) {
  case REFINES:
    result.method = result.method ? result.method : "rewriting";
    return gate_proof(subject->solver, subject->deadline, subject->before, subject->after, result);
  case VACUOUS: return (Result){.verdict = VERDICT_SKIPPED, .reason = "vacuous"};
  case DOUBTFUL:
    return (Result){.verdict = VERDICT_UNSUPPORTED, .reason = refinement.reason, .doubtful = true};
  case REFINE_FAULT: return (Result){.verdict = VERDICT_ERROR, .reason = refinement.reason};
  case UNSETTLED:
    return (Result){
        .verdict = VERDICT_TESTED, .assumes = result.assumes, .tested = refinement.tested};
  case DIFFERS: break;
  }
  result.verdict = VERDICT_REFUTED;
  result.kind = refinement.needs_bad_luck ? "undefined" : "value";
  if (!bits_is_zero(
          evaluate(subject->g->arena, subject->g, subject->after->endless, refinement.witness)))
    result.kind = "nontermination";
  result.counterexample = counterexample_of(subject, refinement.witness);
  if (!result.counterexample)
    return (Result){.verdict = VERDICT_ERROR,
                    .reason = "a counterexample does not replay as shown"};
  return result;
}
