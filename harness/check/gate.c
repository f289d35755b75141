#include "harness/check/gate.h"

#include "model/facts/settle.h"

static const char *unbacked_fact(Solver *solver, double deadline, const Machine *before,
                                 const Machine *after) {
  Graph *g = before->g;
  if (!after->unbacked.count)
    return NULL;
  Term counts = t_and(g, t_and(g, before->possible, after->possible),
                      t_not(g, caveats_any(g, before->undefined)));
  EACH (caveat, after->unbacked) {
    Term goal = t_and(g, counts, caveat->condition);
    if (!solver || decide(solver, g, goal, EFFORT_QUICK, deadline).outcome != IMPOSSIBLE)
      return caveat->cause;
  }
  return NULL;
}

Result gate_proof(Solver *solver, double deadline, const Machine *before, const Machine *after,
                  Result proof) {
  const char *objection = facts_left_over(before, after);
  if (!objection)
    objection = unbacked_fact(solver, deadline, before, after);
  proof.verdict = VERDICT_PROVED;
  return objection ? (Result){.verdict = VERDICT_UNSUPPORTED, .reason = objection} : proof;
}

bool gate_unchanged(const Function *before, const Function *after, Result *result) {
  if (before->is_assembly || after->is_assembly || !function_equal(before, after))
    return false;
  *result = (Result){.verdict = VERDICT_UNCHANGED};
  return true;
}
