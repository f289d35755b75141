#include "harness/check/subject.h"

#include "harness/check/attributes.h"
#include "harness/check/counterexample.h"
#include "model/backend/evaluate.h"
#include "model/exec/flow.h"

#include <glib.h>
#include <string.h>

static bool same_property(const Function *a, const Function *b, const char *key) {
  return !g_strcmp0(function_property(a, key), function_property(b, key));
}

static bool promises(const Function *function, const char *attribute) {
  const char *all = function_property(function, "function-attributes");
  return all && strstr(all, attribute);
}

// Breaking one of these is undefined behaviour, and takes a loop or an effect such as a call.
// The first also denies any other undefined behaviour.
static void reject_new_promises(Machine *m) {
  static const char *const attributes[] = {"speculatable", "willreturn", "mustprogress",
                                           "nounwind",     "nofree",     "nosync",
                                           "norecurse",    "nocallback"};
  for (size_t i = 0; !m->failure && i < COUNT_OF(attributes); i++)
    if (promises(m->function, attributes[i]) && !promises(m->counterpart, attributes[i]) &&
        (m->positions[STREAM_EFFECTS] != t_zero(m->g, POSITION_WIDTH) ||
         flow_of(m->arena, m->function).loops.count || (!i && m->undefined.count)))
      machine_fail(m, "attributes: function: %s", attributes[i]);
}

// An attribute that we do not model makes a function less defined than we take it to be. In
// `before` that can only cost a proof; in `after` it must be one that `before` has too.
static void check_attributes(Machine *m) {
  const char *attributes = function_property(m->function, "unmodelled-attributes");
  if (m->side == ROLE_AFTER && !same_property(m->function, m->counterpart, "return-type") &&
      m->function->is_ir && m->counterpart->is_ir)
    machine_fail(m, "functions with different return types");
  if (m->side == ROLE_AFTER)
    reject_new_promises(m);
  if (!attributes || !*attributes || !m->function->is_ir || m->failure)
    return;
  if (m->side == ROLE_BEFORE)
    doubt_attributes(m, attributes);
  else if (same_property(m->function, m->counterpart, "unmodelled-attributes"))
    machine_assume(
        m, arena_printf(m->arena, "these hold in after where they do in before: %s", attributes));
  else
    machine_fail(m, "attributes: %s", attributes);
}

// These attributes, and the like flags of llc, let a pass assume what no flag on an instruction
// says.
void note_float_slack(Machine *m) {
  static const char *const keys[] = {"unsafe-fp-math",      "no-nans-fp-math",
                                     "no-infs-fp-math",     "no-signed-zeros-fp-math",
                                     "approx-func-fp-math", "less-precise-fpmad"};
  bool has_floats = false;
  for (uint32_t reg = 0; reg < m->function->registers.count; reg++)
    has_floats |= m->holds_float[reg];
  m->approximate |= has_floats && m->setting->loose_floats;
  for (size_t i = 0; has_floats && i < COUNT_OF(keys); i++)
    m->approximate |= !g_strcmp0(function_property(m->function, keys[i]), "true");
}

static Machine *run_side(Subject *subject, const Function *function, const Function *counterpart,
                         Result *failure) {
  Machine *m = machine_new(subject->g, &subject->setting, function, counterpart, subject->before);
  if (function->malformed.message) {
    m->malformed = true;
    machine_fail(m, "%s", function->malformed.message);
  } else if (function->is_ir && function->big_endian) {
    machine_fail(m, "a big-endian target");
  } else {
    plan_run(&subject->plan, m);
    check_attributes(m);
    note_float_slack(m);
  }
  if (!m->failure && !subject->g->fault)
    return m;
  bool invalid = m->malformed && m->side == ROLE_AFTER;
  *failure = (Result){.verdict = invalid ? VERDICT_INVALID : VERDICT_UNSUPPORTED,
                      .reason = m->failure ? m->failure : subject->g->fault};
  return NULL;
}

Subject *subject_new(Arena *arena, const Function *before, const Function *after,
                     const CheckOptions *options, bool undef_spreads, Result *failure) {
  Plan plan = plan_usual(before, after, options);
  plan.undef_spreads = undef_spreads;
  return subject_planned(arena, before, after, options, plan, failure);
}

Subject *subject_begun(Arena *arena, const CheckOptions *options, Plan plan) {
  Subject *subject = NEW(arena, Subject, 1);
  subject->plan = plan;
  subject->g = graph_new(arena);
  subject->g->raw = options->raw;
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
                .release = options->release,
                .undef_spreads = plan.undef_spreads};
  return subject;
}

Subject *subject_planned(Arena *arena, const Function *before, const Function *after,
                         const CheckOptions *options, Plan plan, Result *failure) {
  if (after && after->is_assembly)
    return subject_of_code(arena, before, after, options, plan, failure);
  Subject *subject = subject_begun(arena, options, plan);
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

static Strings assumptions(const Subject *subject, Refinement refinement) {
  Arena *arena = subject->g->arena;
  Strings all = {0};
  EACH (assumption, subject->before->assumes)
    strings_add(arena, &all, *assumption);
  EACH (assumption, subject->after->assumes)
    strings_add(arena, &all, *assumption);
  uint32_t added = subject->after->inexact_flags & ~subject->before->inexact_flags;
  for (int bit = 0; bit < FLAG_COUNT; bit++)
    if (added >> bit & 1)
      strings_add(
          arena, &all,
          arena_printf(arena, "%s, which only after has, changes no result", flag_names[bit]));
  if (refinement.needs_arbitrary_bits)
    strings_add(arena, &all, "after gets arbitrary bits in place of poison");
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
                   .assumes = assumptions(subject, refinement)};
  switch (refinement.finding) {
  case REFINES:
    result.verdict = VERDICT_PROVED;
    result.method = result.method ? result.method : "rewriting";
    return result;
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
