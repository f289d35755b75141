// The side questions of a proof by induction.
#include "smt/loops/proof.h"

#include "model/base/clock.h"

// No question may take all the time that is left.
static Outcome ask(const Induction *induction, Graph *g, Term goal) {
  double deadline = (clock_seconds() + induction->deadline) / 2;
  Outcome outcome = decide(induction->solver, g, goal, EFFORT_QUICK, deadline).outcome;
  if (induction->smt2 && outcome == IMPOSSIBLE && !term_is_const(g, goal))
    smt2_write(induction->smt2, g, goal);
  return outcome;
}

bool induction_shows(const Induction *induction, Graph *g, Term premise, Term claim) {
  return ask(induction, g, t_and(g, premise, t_not(g, claim))) == IMPOSSIBLE;
}

// Undefined behaviour is large and seldom needed, so it comes second.
bool induction_shows_on(const Induction *induction, const Machine *m, Term premise, Term claim) {
  Graph *g = m->g;
  const Machine *before = m->reference ? m->reference : m;
  Term goal = t_and(g, t_and(g, m->possible, before->possible), t_and(g, premise, t_not(g, claim)));
  Outcome outcome = ask(induction, g, goal);
  if (outcome == POSSIBLE && before->undefined.count)
    outcome = ask(induction, g, t_and(g, goal, t_not(g, caveats_any(g, before->undefined))));
  return outcome == IMPOSSIBLE;
}

LoopPair *induction_pair(const Induction *induction, const Machine *m, const Loop *loop) {
  EACH (pair, induction->pairs)
    if (pair->header[side_of(m)] == loop->header)
      return pair;
  return NULL;
}
