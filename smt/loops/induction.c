// Drives one side through its loops.
#include "model/exec/banks.h"
#include "smt/loops/proof.h"

Induction *induction_new(Arena *arena, Solver *solver, double deadline, FILE *smt2) {
  Induction induction = {.arena = arena, .solver = solver, .deadline = deadline, .smt2 = smt2};
  return arena_copy(arena, &induction, sizeof induction);
}

static void run_loop(Execution *e, const Loop *loop) {
  if (is_waterfall(e->m->function, e->m->setting->target, &e->flow, loop))
    summarise_waterfall(e, loop);
  else
    run_in_lockstep(e, loop);
}

void induction_run(Induction *induction, Execution *e) {
  Machine *m = e->m;
  e->context = induction;
  e->run_loop = run_loop;
  if (side_of(m) == AFTER)
    e->run_instruction = run_and_merge;
  EACH (pair, induction->pairs) {
    if (side_of(m) == BEFORE)
      pair->trip = pair->last_trip = 0;
    EACH (counter, pair->counters[side_of(m)])
      counter->holds = 0;
  }
  execute_region(e, NULL);
  if (!m->failure && side_of(m) == BEFORE)
    bound_trips(induction, m);
  if (!m->failure)
    check_counters(induction, m);
}

bool induction_revised(Induction *induction) {
  bool revised = induction->revised;
  induction->revised = false;
  return revised;
}
