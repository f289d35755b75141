// The steps that replace a goal by an equal one, using what the goal says of its own parts.
#include "smt/strategy/widening.h"
#include "smt/transform/context.h"
#include "tests/support/goals.h"

static void settled_choices_stay_equal(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  unsigned changed = 0;
  for (unsigned round = 0; round < 400; round++) {
    Term test = random_term(w, 3, 1, 2), other = random_term(w, 3, 1, 2);
    Term shared = t_ite(g, test, random_term(w, 3, 4, 1), random_term(w, 3, 4, 1));
    Term sum = t_add(g, shared, random_term(w, 3, 4, 1));
    Term outer = t_ite(g, round % 4 ? test : other, sum, round % 3 ? t_zero(g, 4) : t_not(g, sum));
    Term goal =
        t_binary(g, round % 2 ? T_AND : T_OR, round % 5 ? other : test, t_below(g, outer, 5));
    assert_true(are_always_equal(g, goal, settle_choices(g, goal)));
    changed += settle_choices(g, goal) != goal;
  }
  assert_true(changed > 50);
}

static void a_fixed_input_keeps_its_equation(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  Term x = input(g, "x", 20), fixed = t_eq(g, t_extract(g, x, 2, 16), t_const(g, 16, 77));
  Term goal = t_and(g, fixed, t_below(g, t_mul(g, x, x), 100000));
  assert_int_not_equal(fix_inputs(g, goal), goal);
  assert_true(are_always_equal(g, goal, fix_inputs(g, goal)));
}

static Term addresses_differ(Graph *g, bool is_signed, bool is_checked_as_signed) {
  Term (*extend)(Graph *, Term, uint32_t) = is_signed ? t_sext : t_zext;
  Term base = input(g, "base", 64), i = input(g, "i", 32), j = input(g, "j", 32),
       sum = t_add(g, i, j);
  Term overflows = is_checked_as_signed
                       ? t_ne(g, t_add(g, t_sext(g, i, 33), t_sext(g, j, 33)), t_sext(g, sum, 33))
                       : t_ult(g, sum, i);
  Term moved = t_add(g, t_add(g, base, extend(g, i, 64)), extend(g, j, 64));
  return t_and(g, t_not(g, overflows),
               t_ne(g, term_apply(g, "memory", false, 8, t_add(g, base, extend(g, sum, 64))),
                    term_apply(g, "memory", false, 8, moved)));
}

static void only_a_sum_that_cannot_overflow_is_widened(void **state) {
  Workbench *w = *state;
  for (unsigned is_signed = 0; is_signed < 2; is_signed++) {
    expect_proved(w, addresses_differ(w->g, is_signed, is_signed), "algebra");
    Term wrong = addresses_differ(w->g, is_signed, !is_signed);
    assert_int_equal(widen_sums(w->g, wrong, distant_deadline()), wrong);
    expect_refuted(w, wrong);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GOAL_TEST(settled_choices_stay_equal),
      GOAL_TEST(a_fixed_input_keeps_its_equation),
      GOAL_TEST(only_a_sum_that_cannot_overflow_is_widened),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
