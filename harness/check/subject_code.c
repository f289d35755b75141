// The subject for an IR function and its machine code.
#include "harness/check/subject.h"
#include "model/exec/builtins.h"
#include "smt/code/code.h"

Subject *subject_of_code(Arena *arena, const Function *before, const Function *after,
                         const CheckOptions *options, Plan plan, Result *failure) {
  const char *reason =
      before->malformed.message ? before->malformed.message : after->malformed.message;
  plan.guide = plan.guide ? plan.guide : guide_new(arena);
  for (bool again = !reason; again;) {
    Subject *subject = subject_begun(arena, options, plan);
    Graph *g = subject->g;
    const Function *source = function_with_builtins(arena, &subject->setting, before, after);
    subject->before = machine_new(g, &subject->setting, source, after, NULL);
    subject->after = machine_new(g, &subject->setting, after, source, subject->before);
    subject->before->pins = subject->after->pins = plan.pins;
    CodePlan how = {plan.trips, plan.only_trips, plan.solver, plan.deadline, plan.cuts_loops};
    subject->query = code_query(plan.guide, how, subject->before, subject->after, &again);
    reason = subject->before->failure  ? subject->before->failure
             : subject->after->failure ? subject->after->failure
             : g->fault                ? g->fault
             : subject->query          ? subject->query->failure
                                       : NULL;
    if (!reason && subject->query)
      return subject;
  }
  *failure = (Result){.verdict = VERDICT_UNSUPPORTED, .reason = reason};
  return NULL;
}
