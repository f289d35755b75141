// Decision diagrams prove exactly the impossible goals, and stay small on what they are meant for.
#include "smt/diagram/diagram.h"
#include "smt/exhaust/exhaust.h"
#include "tests/support/goals.h"

static bool proves(Graph *g, Term goal, uint32_t steps) {
  return impossible_by_diagram(g, goal, steps, distant_deadline());
}

static void answers_match_running_all_inputs(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  unsigned seen[SOLVER_FAULT + 1] = {0};
  for (unsigned round = 0; round < 1000; round++) {
    Term precondition = t_and(g, random_term(w, 3, 1, 2), random_term(w, 3, 1, 3));
    Term a = random_term(w, 3, 4, 3),
         goal = t_and(g, precondition, t_eq(g, a, random_term(w, 3, 4, 3)));
    bool impossible =
        exhaust(g, goal, &(SolverOptions){.jobs = 1}, distant_deadline()).outcome == IMPOSSIBLE;
    assert_int_equal(proves(g, goal, 1 << 22), impossible);
    assert_true(impossible || !proves(g, goal, round % 200));
    seen[impossible]++;
  }
  assert_true(seen[false] > 100 && seen[true] > 100);
}

// A left shift from shifts of the halves. It is right for amounts below the width if `turn` is half
// of that.
static Term wide_shift_differs(Graph *g, uint32_t width, uint32_t turn) {
  uint32_t half = width / 2;
  Term low = input(g, "low", half), high = input(g, "high", half), amount = input(g, "amount", 32);
  Term by = t_zext(g, amount, half), middle = t_const(g, half, half);
  Term near = t_concat(
      g, t_or(g, t_binary(g, T_SHL, high, by), t_binary(g, T_LSHR, low, t_sub(g, middle, by))),
      t_binary(g, T_SHL, low, by));
  Term far = t_concat(g, t_binary(g, T_SHL, low, t_sub(g, by, middle)), t_zero(g, half));
  Term expected = t_binary(g, T_SHL, t_concat(g, high, low), t_zext(g, amount, width));
  return t_and(g, t_below(g, amount, width),
               t_ne(g, expected, t_ite(g, t_below(g, amount, turn), near, far)));
}

static void a_wide_shift_is_proved(void **state) {
  Workbench *w = *state;
  expect_proved(w, wide_shift_differs(w->g, 256, 128), "diagram");
  assert_false(proves(w->g, wide_shift_differs(w->g, 256, 130), 1 << 20));
  expect_refuted(w, wide_shift_differs(w->g, 256, 130));
}

// Converts the halves apart and adds them, which is exact for doubles but rounds twice for floats.
static Term conversion_by_halves_differs(Graph *g, uint32_t float_width) {
  Term x = input(g, "x", 64);
  Term low = t_convert(g, T_FROM_UINT, t_extract(g, x, 0, 32), float_width);
  Term high = t_convert(g, T_FROM_UINT, t_extract(g, x, 32, 32), float_width);
  Term sum =
      t_binary(g, T_FADD, term_make(g, T_FLDEXP, float_width, 0, high, t_const(g, 32, 32), 0), low);
  return t_ne(g, t_convert(g, T_FROM_UINT, x, float_width), sum);
}

static void a_float_conversion_is_proved(void **state) {
  Workbench *w = *state;
  expect_proved(w, conversion_by_halves_differs(w->g, 64), "diagram");
  assert_false(proves(w->g, conversion_by_halves_differs(w->g, 32), 1 << 20));
  expect_refuted(w, conversion_by_halves_differs(w->g, 32));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GOAL_TEST(answers_match_running_all_inputs),
      GOAL_TEST(a_wide_shift_is_proved),
      GOAL_TEST(a_float_conversion_is_proved),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
