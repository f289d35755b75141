#include "harness/check/audit.h"

static const char *describe_inputs(Arena *arena, const Counterexample *counterexample) {
  const char *text = "";
  EACH (input, counterexample->inputs)
    text =
        arena_printf(arena, "%s%s %s = %s", text, *text ? "," : " with", input->name, input->value);
  return text;
}

void audit_result(Arena *arena, const Solver *solver, const Function *before, const Function *after,
                  const CheckOptions *options, Result *result) {
  Solver *auditor = result->verdict == VERDICT_PROVED ? solver_for_audit(solver) : NULL;
  if (!auditor)
    return;
  CheckOptions plain = *options;
  plain.raw = true;
  Result second = check_case(arena, auditor, before, after, &plain);
  solver_free(auditor);
  result->seconds += second.seconds;
  result->audit = second.verdict == VERDICT_PROVED ? AUDIT_CONFIRMED : AUDIT_UNCONFIRMED;
  if (second.verdict != VERDICT_REFUTED && second.verdict != VERDICT_ERROR)
    return;
  const char *reason =
      second.verdict == VERDICT_ERROR
          ? arena_printf(arena, "in the audit: %s", second.reason)
          : arena_printf(arena, "the audit refutes a proof by %s%s", result->method,
                         describe_inputs(arena, second.counterexample));
  *result = (Result){.verdict = VERDICT_ERROR, .reason = reason, .seconds = result->seconds};
}
