// A graph stops building once its allowance is spent, and so do the others that share it.
#include "model/backend/evaluate.h"
#include "model/term/build.h"

#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

static Graph *graph_after_sums(Arena *arena, Allowance *allowance, unsigned count) {
  Graph *g = graph_new(arena);
  g->allowance = allowance;
  Term x = term_leaf(g, ROLE_INPUT, "x", 32), sum = x;
  for (unsigned i = 0; i < count; i++)
    sum = t_binary(g, T_MUL, t_add(g, sum, x), sum);
  return g;
}

static void graphs_share_the_terms(void **state) {
  (void)state;
  Arena *arena = arena_new();
  Allowance allowance = {.deadline = INFINITY, .terms = 300};
  assert_null(graph_after_sums(arena, &allowance, 100)->fault);
  assert_string_equal(graph_after_sums(arena, &allowance, 100)->fault, "too many terms");
  assert_non_null(graph_after_sums(arena, &allowance, 1)->fault);
  arena_free(arena);
}

static void a_passed_deadline_is_noticed(void **state) {
  (void)state;
  Arena *arena = arena_new();
  Allowance allowance = {.deadline = 0, .terms = MAX_TERMS};
  const Graph *g = graph_after_sums(arena, &allowance, 10000);
  assert_string_equal(g->fault, "too large to check within the timeout");
  assert_true(g->nodes.count < 10000);
  arena_free(arena);
}

static void a_width_that_wraps_is_a_fault(void **state) {
  (void)state;
  Arena *arena = arena_new();
  Graph *g = graph_new(arena), *other = graph_new(arena);
  t_zero(g, UINT32_MAX - 6);
  t_ones(other, UINT32_MAX - 6);
  assert_string_equal(g->fault, "a value has no bits, or too many");
  assert_non_null(other->fault);
  arena_free(arena);
}

// The explanation of a counterexample builds its roots again, and sets leaves to computed
// constants.
static void a_placeholder_has_its_width_and_a_value(void **state) {
  (void)state;
  Arena *arena = arena_new();
  Graph *g = graph_new(arena);
  Term x = term_leaf(g, ROLE_INPUT, "x", 72), square = t_binary(g, T_MUL, x, x);
  Evaluator *evaluator = evaluator_new(arena, g, &square, 1);
  g->allowance = &(Allowance){.deadline = INFINITY};
  Term again = t_binary(g, T_MUL, x, x);
  assert_non_null(g->fault);
  assert_int_equal(term_width(g, again), 72);
  Witness *witness = witness_new(arena, 0);
  witness_set_leaf(witness, term_node(g, x).aux, term_bits(g, again));
  evaluator_run(evaluator, witness);
  assert_true(bits_is_zero(evaluator_value(evaluator, again)));
  arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(graphs_share_the_terms),
                                     cmocka_unit_test(a_passed_deadline_is_noticed),
                                     cmocka_unit_test(a_placeholder_has_its_width_and_a_value),
                                     cmocka_unit_test(a_width_that_wraps_is_a_fault)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
