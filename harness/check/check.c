// From two functions to a verdict.
#include "harness/check/check.h"

#include "harness/check/code.h"
#include "harness/check/hunt.h"
#include "harness/check/loops.h"
#include "harness/check/replay.h"
#include "harness/check/worst_error.h"
#include "model/base/clock.h"
#include "model/exec/contraction.h"
#include "model/exec/exchange_loop.h"
#include "model/exec/undef_arguments.h"
#include "model/isa/mir.h"
#include "smt/refine/candidate.h"

#include <math.h>

static Result decide_whole(const Question *question, Plan plan) {
  Result result;
  Subject *subject = attempt_prepare(question, plan, &result);
  if (!subject)
    return result;
  if (attempt_write_query(question, subject))
    return (Result){.verdict = VERDICT_TESTED};
  return attempt_decide(question, subject);
}

// Only the whole question gives a counterexample, and only a proof in step scales.
static Result decide_code(const Question *question, Plan plan) {
  Result result, stepwise;
  const char *obstacle = NULL;
  bool steps_first = prefers_steps(question);
  bool is_settled =
      steps_first &&
      (prove_in_step(question, plan, &result, &obstacle) ||
       (obstacle && has_loops(question) && ends_with_pointers_apart(question, plan, &result)));
  if (!is_settled)
    result = decide_whole(question, plan);
  if (!steps_first && (result.verdict == VERDICT_TESTED || result.verdict == VERDICT_BOUNDED) &&
      prove_in_step(question, plan, &stepwise, &obstacle))
    result = stepwise;
  if (obstacle && result.verdict == VERDICT_BOUNDED)
    result.reason =
        arena_printf(question->arena, "%s; no proof beyond: %s", result.reason, obstacle);
  return result;
}

// Poison that is kept bit by bit makes each load differ from that of `before`, and with it each
// later one that reads through a store. What holds for poison as a whole holds for that too.
static bool proves_strictly(Question question, Plan plan, Result *result) {
  enum { MANY = 4 };
  CheckOptions options = *question.options;
  if (question.after->is_ir || options.strict_poison || options.smt2 ||
      function_count(question.before, "G_LOAD") < MANY ||
      function_count(question.before, "G_STORE") < MANY)
    return false;
  options.strict_poison = plan.likens_poison = true;
  question.options = &options;
  question.deadline = soon(question.deadline, options.timeout / 4);
  *result = decide_whole(&question, plan);
  return result->verdict == VERDICT_PROVED;
}

static Result decide_as_written(const Question *question) {
  Plan plan = simplest_plan(question);
  if (question->after->is_assembly)
    return decide_code(question, plan);
  if (plan.wave_width || has_loops(question))
    return decide_loops(question, plan);
  Result result;
  return proves_strictly(*question, plan, &result) ? result : decide_whole(question, plan);
}

static bool has_undef(const Function *function) {
  EACH (block, function->blocks)
    EACH (instruction, block->instructions)
      if (strstr(instruction->opcode, "IMPLICIT_DEF") || strstr(instruction->opcode, "SHUFFLE"))
        return true;
  return false;
}

// Sets the result if `after` refines this way of contracting `before`. In MIR a fused undef could
// take two values where the product had one.
static bool proves_contracted(Question question, const Function *contracted, Result *result) {
  if (contracted == question.before || (!contracted->is_ir && has_undef(contracted)))
    return false;
  question.before = contracted;
  Result attempt = decide_as_written(&question);
  if (attempt.verdict != VERDICT_PROVED)
    return false;
  *result = attempt;
  result->method = arena_printf(question.arena, "contraction+%s", attempt.method);
  return true;
}

static const Function *contracted(const Question *question, uint32_t way) {
  return function_contracted(question->arena, question->before, question->options->fuses_floats,
                             way);
}

// Sets the result if the two agree once sums and products are put in one order.
static bool proves_reordered(Question question, Result *result) {
  CheckOptions options = *question.options;
  options.float_algebra = options.raw ? 0 : function_algebra(question.before);
  if (!options.float_algebra || !question.after->is_assembly)
    return false;
  question.options = &options;
  question.deadline = (clock_seconds() + question.deadline) / 2;
  question.before = function_without_slack(question.arena, question.before);
  Result attempt = decide_as_written(&question);
  if (attempt.verdict != VERDICT_PROVED)
    return false;
  *result = attempt;
  result->method = arena_printf(question.arena, "reassociation+%s", attempt.method);
  return true;
}

// A back end fuses all that it can or nothing, so for machine code that is tried first.
static Result decide_case(const Question *question) {
  enum { WAYS = 27 };
  Result result;
  if (question->before->malformed.message || question->after->malformed.message ||
      question->options->smt2)
    return decide_as_written(question);
  if (proves_reordered(*question, &result))
    return result;
  bool fuses = function_fuses(question->after), guesses = question->after->is_assembly;
  uint32_t likely = fuses ? FUSE_ALL : FUSE_NONE;
  if (guesses && proves_contracted(*question, contracted(question, likely), &result))
    return result;
  result = decide_as_written(question);
  if (result.verdict != VERDICT_UNSUPPORTED ||
      (!guesses && proves_contracted(*question, contracted(question, likely), &result)))
    return result;
  for (uint32_t way = 1; result.doubtful && fuses && way < WAYS; way++) {
    const Function *other = clock_seconds() < question->deadline ? contracted(question, way) : NULL;
    if (!other || proves_contracted(*question, other, &result))
      break;
  }
  if (result.doubtful && !has_loops(question))
    note_worst_error(question, &result);
  return result;
}

static void let_arguments_be_undef(Question *question) {
  question->after = with_undef_arguments(question->arena, question->after, question->before);
  question->before = with_undef_arguments(question->arena, question->before, question->before);
}

// A proof takes each argument as one value, so the question is put again. Induction cannot follow
// an undef from trip to trip, so in a loop only the first trips are searched.
static Result decide_undef_arguments(Question question, Result proof) {
  Arena *arena = question.arena;
  if (!question.after->is_ir || !reuses_undef_argument(arena, question.after))
    return proof;
  Result result = {.verdict = VERDICT_TESTED};
  CheckOptions again = *question.options;
  again.promises_hold = true;
  question.options = &again;
  bool is_asked = (again.undef_arguments || again.strict_poison) && !again.smt2;
  bool loops = has_loops(&question);
  if (is_asked) {
    let_arguments_be_undef(&question);
    Plan plan = simplest_plan(&question);
    plan.trips = 2;
    plan.only_trips = true;
    if (loops)
      question.deadline = soon(question.deadline, 1);
    result = loops ? decide_whole(&question, plan) : decide_case(&question);
  }
  if (result.verdict == VERDICT_REFUTED) {
    result.kind = "undefined";
    return result;
  }
  if (is_asked && !loops)
    return result.verdict == VERDICT_PROVED
               ? proof
               : (Result){.verdict = VERDICT_UNSUPPORTED,
                          .reason = "several uses of an argument that lacks noundef"};
  strings_add(arena, &proof.assumes, "no argument is undef");
  return proof;
}

// One scenario is searched, in which all of them are undef. It need not be a real one, since the
// function may have stored those bytes itself, so it refutes nothing.
static Result search_undef_results(Question question, Result proof) {
  Arena *arena = question.arena;
  CheckOptions again = *question.options;
  if (!question.after->is_ir || !(again.undef_arguments || again.strict_poison) || again.smt2 ||
      !reuses_undef_result(arena, question.after))
    return proof;
  again.promises_hold = true;
  question.options = &again;
  question.before = with_undef_results(arena, question.before);
  question.after = with_undef_results(arena, question.after);
  question.deadline = soon(question.deadline, 1);
  Plan plan = simplest_plan(&question);
  plan.trips = 2;
  plan.only_trips = true;
  if (decide_whole(&question, plan).verdict != VERDICT_REFUTED)
    return proof;
  return (Result){.verdict = VERDICT_UNSUPPORTED,
                  .reason = "several uses of a load or a call that lacks noundef"};
}

// Solvers stop at the timeout by themselves. This stops the building of terms, late enough that an
// answer found in time can still be replayed and explained.
static Allowance allowance_for(double start, double timeout) {
  const double GRACE_SECONDS = 3, GRACE_SHARE = 0.1;
  double seconds =
      timeout > 0 ? timeout * (1 + GRACE_SHARE) + fmin(GRACE_SECONDS, 20 * timeout) : INFINITY;
  return (Allowance){.deadline = start + seconds, .terms = 2 * MAX_TERMS};
}

// Against IR, MIR is checked as machine code is.
static const Function *comparable(Arena *arena, const Function *before, const Function *after,
                                  const CheckOptions *options) {
  bool is_lowered = before->is_ir && after && !after->is_ir && !after->is_assembly;
  return is_lowered ? code_of_mir(arena, after, before, options->triple) : after;
}

Result check_case(Arena *arena, Solver *solver, const Function *before, const Function *after,
                  const CheckOptions *options) {
  double start = clock_seconds();
  after = comparable(arena, before, after, options);
  Allowance allowance = allowance_for(start, options->timeout);
  CheckOptions limited = *options;
  limited.allowance = &allowance;
  after = with_last_exchanges(arena, after, before);
  Question question = {arena, solver, before, after, &limited, start + options->timeout};
  Result result = decide_case(&question);
  if (result.verdict == VERDICT_PROVED)
    result = decide_undef_arguments(question, result);
  if (result.verdict == VERDICT_PROVED)
    result = search_undef_results(question, result);
  if (allowance.fault)
    result = (Result){.verdict = VERDICT_UNSUPPORTED, .reason = allowance.fault};
  result.seconds = clock_seconds() - start;
  return result;
}

Counterexample *check_run(Arena *arena, const Function *before, const Function *after,
                          const CheckOptions *options, Bindings settings, Result *failure) {
  after = after ? with_last_exchanges(arena, after, before) : NULL;
  after = comparable(arena, before, after, options);
  Question question = {arena, NULL, before, after, options, 0};
  bool names_undef = false;
  EACH (setting, settings)
    names_undef |= starts_with(setting->name, "undef(%");
  if (names_undef && after && after->is_ir && before->is_ir)
    let_arguments_be_undef(&question);
  return replay_case(&question, settings, failure);
}

Difference *check_difference(Arena *arena, const Function *before, const Function *after,
                             const CheckOptions *options, Result *failure) {
  after = comparable(arena, before, after, options);
  Plan plan = simplest_plan(&(Question){arena, NULL, before, after, options, 0});
  // A search that knows nothing of waves gets the first two lanes and the last.
  if (plan.wave_width)
    plan = plan_with_lanes(arena, plan, 3 | UINT64_C(1) << (plan.wave_width - 1));
  Subject *subject =
      attempt_prepare(&(Question){arena, NULL, before, after, options, 0}, plan, failure);
  if (!subject)
    return NULL;
  Difference difference = {subject->g, query_candidates(subject->query), subject};
  if (subject->query->approximate || subject->g->fault) {
    *failure = (Result){.verdict = VERDICT_UNSUPPORTED,
                        .reason = subject->g->fault ? subject->g->fault : "approximate"};
    return NULL;
  }
  return arena_copy(arena, &difference, sizeof difference);
}

Result check_candidate(Difference *difference, Solver *solver, const Witness *candidate) {
  Subject *subject = difference->internal;
  CheckOptions options = {.triple = subject->setting.triple,
                          .cpu = subject->setting.cpu,
                          .features = subject->setting.features,
                          .flags = subject->setting.flags,
                          .release = subject->setting.release,
                          .strict_poison = subject->setting.strict_poison,
                          .loose_floats = subject->setting.loose_floats};
  Question question = {subject->g->arena,        solver,   subject->before->function,
                       subject->after->function, &options, clock_seconds() + DEFAULT_TIMEOUT};
  return attempt_candidate(&question, subject, candidate);
}
