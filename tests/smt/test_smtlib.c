// The SMT-LIB text of random terms means to cvc5 what the terms mean to the evaluator.
#include "harness/native/cvc5.h"
#include "model/backend/evaluate.h"
#include "tests/support/goals.h"
#include "tests/support/random_terms.h"

enum { STEPS = 40, POOLS = 4 };

static Outcome ask_cvc5(Graph *g, Term goal, Terms bound) {
  Answer answer = smt2_decide(cvc5_answer, g, goal, bound, distant_deadline());
  if (answer.outcome == POSSIBLE && !bound.count)
    assert_true(bits_is_ones(evaluate(g->arena, g, goal, answer.witness)));
  return answer.outcome;
}

// Each term is rebuilt on leaves that are fixed to its operands' values, so none hides another.
static void check_pool(Arena *arena, const Flavour *flavour, uint64_t seed) {
  Pool *p = pool_new(arena, flavour, seed, STEPS);
  Graph *g = p->g;
  g->raw = true;
  Witness *witness = witness_new(arena, 0);
  for (uint32_t leaf = 0; leaf < POOL_LEAVES; leaf++)
    witness_set_leaf(witness, leaf, pool_bits(p, flavour->leaf_widths[leaf]));
  Term fixed = t_bool(g, true), right = fixed;
  EACH (pair, p->pairs) {
    Node node = term_node(g, pair->given);
    for (unsigned i = 0; i < core_operands(node.op); i++) {
      Bits value = evaluate(arena, g, node.arg[i], witness);
      node.arg[i] = input(g, bits_format(arena, value), value.width);
      fixed = t_and(g, fixed, t_eq(g, node.arg[i], term_constant(g, value)));
    }
    if (!node.arg[0])
      continue;
    Term alone = term_make(g, node.op, node.width, node.aux, node.arg[0], node.arg[1], node.arg[2]);
    Term value = term_constant(g, evaluate(arena, g, pair->given, witness));
    right = t_and(g, right, t_eq(g, alone, value));
  }
  assert_int_equal(ask_cvc5(g, t_and(g, fixed, t_not(g, right)), (Terms){0}), IMPOSSIBLE);
  assert_int_equal(ask_cvc5(g, t_and(g, fixed, right), (Terms){0}), POSSIBLE);
}

static void operations_agree_with_the_evaluator(void **state) {
  static const Flavour flavours[] = {{{7, 32, 65}, {1, 7, 8, 32, 64, 65}, false},
                                     {{16, 32, 64}, {16, 32, 32, 32, 64, 64}, true}};
  Workbench *w = *state;
  for (uint64_t seed = 0; seed < POOLS; seed++)
    check_pool(w->arena, &flavours[seed % 2], seed);
}

static void functions_and_quantifiers_are_kept(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  Term a = input(g, "a |b|", 8), b = input(g, "$b", 8);
  Term differ = t_ne(g, term_apply(g, "f", false, 8, a), term_apply(g, "f", false, 8, b));
  assert_int_equal(ask_cvc5(g, differ, (Terms){0}), POSSIBLE);
  assert_int_equal(ask_cvc5(g, t_and(g, differ, t_eq(g, a, b)), (Terms){0}), IMPOSSIBLE);
  assert_int_equal(ask_cvc5(g, t_ule(g, b, a), (Terms){&b, 1, 1}), POSSIBLE);
  assert_int_equal(ask_cvc5(g, t_ult(g, b, a), (Terms){&b, 1, 1}), IMPOSSIBLE);
}

int main(void) {
  const struct CMUnitTest tests[] = {GOAL_TEST(operations_agree_with_the_evaluator),
                                     GOAL_TEST(functions_and_quantifiers_are_kept)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
