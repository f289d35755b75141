// The reciprocal lemma on 16-bit divisors, whose lemma is quick to run. The real 32-bit sequences
// are catalog entries.
#include "smt/strategy/reciprocal.h"
#include "tests/support/goals.h"

typedef struct {
  unsigned corrections;
  int64_t bias; // added to the reciprocal
  bool remainder, is_signed;
} Sequence;

static Term magnitude(Graph *g, Term a, bool is_signed) {
  Term sign = t_sext(g, is_signed ? t_sign(g, a) : t_bool(g, false), term_width(g, a));
  return t_xor(g, t_add(g, a, sign), sign);
}

// A 32-bit dividend times floor((2^32 - 1) / y) + bias.
static Term differs_for_divisor(Graph *g, Sequence s, Term b) {
  Term a = input(g, "a", 32);
  Term x = magnitude(g, a, s.is_signed), y = magnitude(g, b, s.is_signed);
  Term exact = t_binary(g, T_FDIV, t_const(g, 64, UINT64_C(0x41efffffffe00000)),
                        t_convert(g, T_FROM_UINT, y, 64));
  Term q = high_product(g, x, t_add_const(g, t_convert(g, T_TO_UINT, exact, 32), s.bias));
  Term r = t_sub(g, x, t_mul(g, q, y));
  for (unsigned i = 0; i < s.corrections; i++) {
    Term done = t_ult(g, r, y);
    q = t_ite(g, done, q, t_add_const(g, q, 1));
    r = t_ite(g, done, r, t_sub(g, r, y));
  }
  Term result = s.remainder ? r : q;
  if (s.is_signed)
    result = t_ite(g, t_sign(g, s.remainder ? a : t_xor(g, a, b)), t_neg(g, result), result);
  CoreOp op = s.is_signed ? (s.remainder ? T_SREM : T_SDIV) : (s.remainder ? T_UREM : T_UDIV);
  return t_and(g, t_not(g, t_is_zero(g, b)), t_ne(g, t_binary(g, op, a, b), result));
}

static Term sequence_differs(Graph *g, Sequence s) {
  return differs_for_divisor(g, s, (s.is_signed ? t_sext : t_zext)(g, input(g, "b", 16), 32));
}

static void enough_corrections_are_proved(void **state) {
  Workbench *w = *state;
  expect_proved(w, sequence_differs(w->g, (Sequence){.corrections = 1}), "lemma");
  expect_proved(w, sequence_differs(w->g, (Sequence){2, -1, .remainder = true}), "lemma");
  expect_proved(w, sequence_differs(w->g, (Sequence){2, -1, .is_signed = true}), "lemma");
  expect_proved(w, sequence_differs(w->g, (Sequence){1, 0, true, true}), "lemma");
}

// The probe would find these first, so the strategy is called directly.
static void flawed_sequences_are_not_proved(void **state) {
  static const Sequence flawed[] = {
      {.corrections = 0}, {1, -1, false, false}, {1, -1, true, false}, {2, 1, false, false}};
  Workbench *w = *state;
  for (size_t i = 0; i < COUNT_OF(flawed); i++) {
    Term goal = sequence_differs(w->g, flawed[i]);
    assert_int_not_equal(
        decide_by_reciprocal(side_solver(w), w->g, goal, distant_deadline()).outcome, IMPOSSIBLE);
    expect_refuted(w, goal);
  }
}

static void a_zero_divisor_is_not_assumed_away(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  Term goal =
      t_or(g, sequence_differs(g, (Sequence){.corrections = 1}), t_is_zero(g, input(g, "b", 16)));
  assert_int_not_equal(decide_by_reciprocal(side_solver(w), g, goal, distant_deadline()).outcome,
                       IMPOSSIBLE);
}

// The lemma first fails at a value that this divisor never takes, which says nothing of the others.
static void a_restricted_divisor_needs_the_lemma_too(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  Term b = input(g, "b", 32), least = t_const(g, 32, 1000003);
  Term divisor = t_ite(g, t_below(g, t_sub(g, b, least), 1000), b, least);
  Term goal = differs_for_divisor(g, (Sequence){.corrections = 1, .bias = -1}, divisor);
  assert_int_not_equal(decide_by_reciprocal(side_solver(w), g, goal, distant_deadline()).outcome,
                       IMPOSSIBLE);
  expect_refuted(w, goal);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GOAL_TEST(enough_corrections_are_proved),
      GOAL_TEST(flawed_sequences_are_not_proved),
      GOAL_TEST(a_restricted_divisor_needs_the_lemma_too),
      GOAL_TEST(a_zero_divisor_is_not_assumed_away),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
