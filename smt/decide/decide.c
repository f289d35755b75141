// What surrounds the strategies: looking up and storing answers, and confirming witnesses.
#include "smt/decide/decide.h"

#include "model/backend/evaluate.h"
#include "model/backend/probe.h"
#include "model/base/clock.h"
#include "model/term/goal.h"
#include "smt/decide/knowledge.h"
#include "smt/decide/strategies.h"
#include "smt/strategy/profile.h"
#include "smt/transform/softfloat.h"

#include <glib.h>

enum { MAX_CELLS_FOR_Z3 = 1 << 15, AUDIT_PROBE_RUNS = 32 };

struct Solver {
  SolverOptions options;
  Z3Session *z3;
  OutsideSolver *outside; // if set, it stands in for Z3 and all strategies
};

Solver *solver_new(SolverOptions options) {
  Solver *solver = g_new(Solver, 1);
  *solver = (Solver){options, z3_session_new(), NULL};
  return solver;
}

Solver *solver_for_audit(const Solver *solver) {
  if (!solver->options.auditor)
    return NULL;
  Solver *auditor = solver_new((SolverOptions){.jobs = 1, .baseline = true});
  auditor->outside = solver->options.auditor;
  return auditor;
}

const SolverOptions *solver_options(const Solver *solver) { return &solver->options; }

void solver_free(Solver *solver) {
  if (solver)
    z3_session_free(solver->z3);
  g_free(solver);
}

static Answer fault(const char *cause) {
  return (Answer){.outcome = SOLVER_FAULT, .method = cause};
}

static Answer confirm(Graph *g, Term goal, Answer answer) {
  if (answer.outcome == POSSIBLE && bits_is_zero(evaluate(g->arena, g, goal, answer.witness)))
    return fault("the evaluator rejects a solver's witness");
  return answer;
}

// Trying again is worth it only with clearly more means.
static bool gave_up_with_as_much(const Fact *fact, Effort effort, double seconds) {
  return effort <= fact->effort && seconds < 1.5 * fact->seconds &&
         is_patient(seconds) <= is_patient(fact->seconds);
}

static Answer recall_or_solve(Solver *solver, const SideSolver *side, Graph *g, Term goal,
                              const GoalKey *key, Effort effort, double deadline) {
  Fact fact;
  double seconds = deadline - clock_seconds();
  if (knowledge_find(solver->options.knowledge, key, &fact) &&
      (fact.impossible || gave_up_with_as_much(&fact, effort, seconds)))
    return (Answer){.outcome = fact.impossible ? IMPOSSIBLE : UNDECIDED,
                    .method = arena_strdup(g->arena, fact.method),
                    .tested = fact.tested};
  Answer answer = confirm(
      g, goal, run_strategies(&solver->options, solver->z3, side, g, goal, effort, deadline));
  if (answer.outcome == IMPOSSIBLE || answer.outcome == UNDECIDED) {
    fact = (Fact){answer.outcome == IMPOSSIBLE, "", effort, seconds, answer.tested};
    g_strlcpy(fact.method, answer.method, sizeof fact.method);
    knowledge_add(solver->options.knowledge, key, &fact);
  }
  return answer;
}

static Answer decide_with(Solver *solver, const SideSolver *side, Graph *g, Term goal,
                          Effort effort, double deadline) {
  if (!solver->options.baseline)
    goal = goal_simplify(g, goal);
  if (g->fault)
    return fault(g->fault);
  if (term_is_zero(g, goal))
    return (Answer){.outcome = IMPOSSIBLE, .method = "rewriting"};
  if (solver->options.baseline)
    return confirm(g, goal, decide_for_all(solver, g, goal, (Terms){0}, deadline));
  GoalKey key = goal_key(g, goal);
  bool claimed = knowledge_claim(solver->options.knowledge, &key, deadline);
  Answer answer = recall_or_solve(solver, side, g, goal, &key, effort, deadline);
  if (claimed)
    knowledge_release(solver->options.knowledge, &key);
  return answer;
}

static Answer decide_side_goal(void *solver, Graph *g, Term goal, Effort effort, double deadline) {
  return decide_with(solver, NULL, g, goal, effort, deadline);
}

Answer decide(Solver *solver, Graph *g, Term goal, Effort effort, double deadline) {
  return decide_with(solver, &(SideSolver){decide_side_goal, solver}, g, goal, effort, deadline);
}

// Most side questions have an easy witness, which needs no second opinion and saves a process.
static Answer ask_outside(Solver *solver, Graph *g, Term goal, Terms bound, double deadline) {
  uint64_t tried = 0;
  Witness *witness =
      bound.count ? NULL : probe(g, goal, (ProbeLimits){1, AUDIT_PROBE_RUNS, deadline}, &tried);
  Answer answer = witness ? (Answer){.outcome = POSSIBLE, .witness = witness}
                          : smt2_decide(solver->outside, g, goal, bound, deadline);
  answer.method = "audit";
  return answer;
}

Answer decide_for_all(Solver *solver, Graph *g, Term goal, Terms bound, double deadline) {
  if (g->fault)
    return fault(g->fault);
  if (solver->outside)
    return ask_outside(solver, g, goal, bound, deadline);
  // Z3 cannot be interrupted while it turns one operation into gates, and inverts no estimate.
  Profile profile = profile_of(g, goal);
  if (!solver->options.baseline &&
      (profile.plain_cells > MAX_CELLS_FOR_Z3 || profile.has_estimates))
    return (Answer){.outcome = UNDECIDED, .method = "z3"};
  // Nor while its core takes in floats below a quantifier, which can fill all memory.
  if (!solver->options.baseline && bound.count)
    goal = lower_floats(g, goal);
  Answer answer = z3_decide(solver->z3, g, goal, bound, deadline);
  answer.method = "z3";
  return answer;
}
