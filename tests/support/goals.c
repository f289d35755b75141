#include "tests/support/goals.h"

#include "harness/native/native.h"
#include "model/backend/evaluate.h"
#include "model/base/clock.h"
#include "model/term/primitives_random.h"
#include "smt/exhaust/exhaust.h"

#include <string.h>

int workbench_set_up(void **state) {
  Arena *arena = arena_new();
  Workbench *w = *state = NEW(arena, Workbench, 1);
  *w = (Workbench){arena, graph_new(arena), knowledge_new(), NULL, 1, z3_session_new()};
  w->solver = solver_new(
      (SolverOptions){.knowledge = w->knowledge, .build = native_build, .jobs = 2, .seed = 1});
  return 0;
}

int workbench_tear_down(void **state) {
  Workbench *w = *state;
  bool faulty = w->g->fault != NULL;
  solver_free(w->solver);
  z3_session_free(w->z3);
  knowledge_free(w->knowledge);
  arena_free(w->arena);
  return faulty;
}

double distant_deadline(void) { return clock_seconds() + 1200; }

static Answer decide_side_goal(void *solver, Graph *g, Term goal, Effort effort, double deadline) {
  return decide(solver, g, goal, effort, deadline);
}

SideSolver side_solver(Workbench *w) { return (SideSolver){decide_side_goal, w->solver}; }

Term input(Graph *g, const char *name, uint32_t width) {
  return term_leaf(g, ROLE_INPUT, name, width);
}

Term high_product(Graph *g, Term a, Term b) {
  uint32_t width = term_width(g, a);
  return t_extract(g, t_mul(g, t_zext(g, a, 2 * width), t_zext(g, b, 2 * width)), width, width);
}

void expect_proved(Workbench *w, Term goal, const char *method) {
  Answer answer = decide(w->solver, w->g, goal, EFFORT_FULL, distant_deadline());
  assert_int_equal(answer.outcome, IMPOSSIBLE);
  if (!strstr(answer.method, method))
    fail_msg("proved by %s, not by %s", answer.method, method);
}

void expect_refuted(Workbench *w, Term goal) {
  Answer answer = decide(w->solver, w->g, goal, EFFORT_FULL, distant_deadline());
  assert_int_equal(answer.outcome, POSSIBLE);
  assert_true(bits_is_ones(evaluate(w->arena, w->g, goal, answer.witness)));
}

bool are_always_equal(Graph *g, Term a, Term b) {
  Term differ = term_intern(g, T_NOT, 1, 0, term_intern(g, T_EQ, 1, 0, a, b, 0), 0, 0);
  return exhaust(g, differ, &(SolverOptions){.jobs = 1}, distant_deadline()).outcome == IMPOSSIBLE;
}

static Term random_constant(Workbench *w, uint32_t width) {
  return t_const(w->g, width, boundary_integer(&w->random, width < 64 ? width : 64));
}

static Term random_test(Workbench *w, uint32_t leaf_width, unsigned depth) {
  uint32_t width = 1 + random_below(&w->random, leaf_width);
  Term a = random_term(w, leaf_width, width, depth), b = random_term(w, leaf_width, width, depth);
  return t_binary(w->g, T_EQ + random_below(&w->random, 3), a, b);
}

Term random_term(Workbench *w, uint32_t leaf_width, uint32_t width, unsigned depth) {
  static const CoreOp binary[] = {T_ADD, T_ADD, T_SUB,  T_SUB,  T_MUL,  T_MUL,  T_MUL, T_AND,
                                  T_OR,  T_XOR, T_UDIV, T_UREM, T_SDIV, T_SREM, T_LSHR};
  Graph *g = w->g;
  uint32_t kind = random_below(&w->random, 12), part = 1 + random_below(&w->random, width);
  if (!depth--)
    return kind < 2
               ? random_constant(w, width)
               : t_zext(g, input(g, (const char *[]){"a", "b", "c"}[kind % 3], leaf_width), width);
  if (kind == 0)
    return t_extract(g, random_term(w, leaf_width, width + part, depth), part, width);
  if (kind <= 2)
    return (kind == 1 ? t_zext : t_sext)(g, random_term(w, leaf_width, part, depth), width);
  Term a = random_term(w, leaf_width, width, depth);
  if (kind == 3)
    return t_not(g, a);
  Term b = kind == 4   ? random_constant(w, width)
           : kind == 5 ? t_sext(g, random_test(w, leaf_width, depth), width)
                       : random_term(w, leaf_width, width, depth);
  if (kind == 6)
    return t_ite(g, random_test(w, leaf_width, depth), a, b);
  if (kind == 7)
    return t_extract(g, t_concat(g, a, b), part, width);
  if (kind == 8)
    return high_product(g, a, b);
  return t_binary(g, binary[random_below(&w->random, COUNT_OF(binary))], a, b);
}

Witness *random_witness(Workbench *w) {
  Witness *witness = witness_new(w->arena, random_next(&w->random));
  for (uint32_t leaf = 0; leaf < w->g->leaves.count; leaf++) {
    uint32_t width = term_width(w->g, w->g->leaves.items[leaf].term);
    uint64_t value = boundary_integer(&w->random, width < 64 ? width : 64);
    witness_set_leaf(witness, leaf, bits_from_u64(w->arena, width, value));
  }
  return witness;
}

Term random_possible_goal(Workbench *w, uint32_t leaf_width) {
  Term first = random_term(w, leaf_width, leaf_width, 3),
       second = random_term(w, leaf_width, leaf_width, 3);
  Term both = t_concat(w->g, first, second);
  return t_eq(w->g, both, term_constant(w->g, evaluate(w->arena, w->g, both, random_witness(w))));
}
