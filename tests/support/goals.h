// What the tests of the proof strategies share: a graph, a solver, and random terms.
#pragma once

#include "model/term/build.h"
#include "smt/decide/decide.h"
#include "smt/z3/query.h"

#include <setjmp.h>

#include <cmocka.h>

typedef struct {
  Arena *arena;
  Graph *g;
  Knowledge *knowledge;
  Solver *solver;
  uint64_t random;
  Z3Session *z3;
} Workbench;

int workbench_set_up(void **state);
int workbench_tear_down(void **state);
#define GOAL_TEST(test) cmocka_unit_test_setup_teardown(test, workbench_set_up, workbench_tear_down)

// Far enough away for a loaded machine.
double distant_deadline(void);

// For calling a strategy directly.
SideSolver side_solver(Workbench *w);

Term input(Graph *g, const char *name, uint32_t width);
Term high_product(Graph *g, Term a, Term b);

// `method` must be part of the answer's.
void expect_proved(Workbench *w, Term goal, const char *method);
void expect_refuted(Workbench *w, Term goal);

// By running all inputs, with no rewriting of the question.
bool are_always_equal(Graph *g, Term a, Term b);

// Arithmetic, slices, comparisons and selections on three leaves of `leaf_width` bits.
Term random_term(Workbench *w, uint32_t leaf_width, uint32_t width, unsigned depth);
// A value for every leaf of the graph, and a seed for its free functions.
Witness *random_witness(Workbench *w);
// A goal that some input meets: two random terms have the values that this input gives them.
Term random_possible_goal(Workbench *w, uint32_t leaf_width);
