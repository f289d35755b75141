// The error analysis of integer division. The probe would find most of the flaws first, so the
// strategy is called directly.
#include "model/term/primitives_random.h"
#include "smt/division/by_constant.h"
#include "smt/division/division.h"
#include "smt/strategy/abstraction.h"
#include "smt/strategy/quotients.h"
#include "smt/transform/ranges.h"
#include "tests/support/goals.h"

typedef struct {
  uint32_t bits;
  double factor;
  unsigned steps, corrections;
  bool may_err_upward, remainder;
} Sequence;

static Term single(Graph *g, double value) { return float_term(g, 32, value); }

static Term reciprocal(Graph *g, Term x, bool may_err_upward) {
  return t_binary(g, T_FNUDGE, t_binary(g, T_FDIV, single(g, 1), x),
                  t_sext(g, input(g, "error", 1 + may_err_upward), 32));
}

static Term toward_zero(Graph *g, Term x) {
  return term_make(g, T_FROUND, 32, ROUND_ZERO, x, 0, 0);
}

static Term first_inverse(Graph *g, Sequence s, Term y) {
  Term converted = t_convert(g, T_FROM_UINT, t_zext(g, y, 32), 32);
  if (s.bits == 64)
    converted = term_make(g, T_FMA, 32, 0, t_convert(g, T_FROM_UINT, t_extract(g, y, 32, 32), 32),
                          single(g, 0x1p32), converted);
  Term scaled =
      t_binary(g, T_FMUL, reciprocal(g, converted, s.may_err_upward), single(g, s.factor));
  if (s.bits == 32)
    return t_convert(g, T_TO_UINT, scaled, 32);
  Term high = toward_zero(g, t_binary(g, T_FMUL, scaled, single(g, 0x1p-32)));
  Term low = t_binary(g, T_FADD, t_binary(g, T_FMUL, high, single(g, -0x1p32)), scaled);
  return t_concat(g, t_convert(g, T_TO_UINT, high, 32), t_convert(g, T_TO_UINT, low, 32));
}

static Term differs(Graph *g, Sequence s) {
  Term x = input(g, "x", s.bits), y = input(g, "y", s.bits), z = first_inverse(g, s, y);
  for (unsigned i = 0; i < s.steps; i++)
    z = t_add(g, z, high_product(g, z, t_neg(g, t_mul(g, y, z))));
  Term q = high_product(g, x, z), r = t_sub(g, x, t_mul(g, q, y));
  for (unsigned i = 0; i < s.corrections; i++) {
    Term done = t_ult(g, r, y);
    q = t_ite(g, done, q, t_add_const(g, q, 1));
    r = t_ite(g, done, r, t_sub(g, r, y));
  }
  return t_ne(g, t_binary(g, s.remainder ? T_UREM : T_UDIV, x, y), s.remainder ? r : q);
}

static bool is_proved(Workbench *w, Term goal) {
  goal = recover_divisions(side_solver(w), w->g, goal, distant_deadline());
  return impossible_in_abstract(w->g, relate_divisions(w->g, goal),
                                (SatLimits){-1, distant_deadline()});
}

static Term by_nonzero(Graph *g, uint32_t bits, Term goal) {
  return t_and(g, t_not(g, t_is_zero(g, input(g, "y", bits))), goal);
}

static const double FACTOR32 = 0x1p32 - 512, FACTOR64 = 0x1p64 - 0x1p42;

static void newton_steps_are_proved(void **state) {
  const Sequence right[] = {{32, FACTOR32, 1, 2, false, false},
                            {32, FACTOR32 - 4096, 1, 2, false, true},
                            {64, FACTOR64, 2, 2, false, true},
                            {64, FACTOR64, 3, 2, false, false}};
  Workbench *w = *state;
  for (size_t i = 0; i < COUNT_OF(right); i++)
    assert_true(is_proved(w, by_nonzero(w->g, right[i].bits, differs(w->g, right[i]))));
}

static void flawed_steps_are_not_proved(void **state) {
  const Sequence flawed[] = {
      {32, FACTOR32, 1, 1, false, false},       {32, FACTOR32, 0, 2, false, false},
      {32, FACTOR32 + 256, 1, 2, false, false}, {32, 0x1p32 - 0x1p18, 1, 2, false, false},
      {32, FACTOR32, 1, 2, true, false},        {64, FACTOR64, 2, 1, false, true},
      {64, FACTOR64, 1, 2, false, false},       {64, 0x1p64 - 0x1p40, 2, 2, false, false}};
  Workbench *w = *state;
  for (size_t i = 0; i < COUNT_OF(flawed); i++) {
    Term goal = by_nonzero(w->g, flawed[i].bits, differs(w->g, flawed[i]));
    assert_false(is_proved(w, goal));
    expect_refuted(w, goal);
  }
}

static void a_zero_divisor_is_not_assumed_away(void **state) {
  Workbench *w = *state;
  assert_false(is_proved(w, differs(w->g, (Sequence){32, FACTOR32, 1, 2, false, false})));
}

static Term float_quotient_differs(Graph *g, uint32_t bits, CoreOp test) {
  Term x = input(g, "x", bits), y = input(g, "y", bits);
  Term a = t_convert(g, T_FROM_UINT, x, 32), b = t_convert(g, T_FROM_UINT, y, 32);
  Term cut = toward_zero(g, t_binary(g, T_FMUL, a, reciprocal(g, b, false)));
  Term rest = t_unary(g, T_FABS, term_make(g, T_FMA, 32, 0, t_unary(g, T_FNEG, cut), b, a));
  Term is_short =
      test == T_FLT ? t_not(g, t_binary(g, T_FLT, rest, b)) : t_binary(g, test, rest, b);
  Term q = t_add(g, t_convert(g, T_TO_UINT, cut, 32), t_zext(g, is_short, 32));
  return by_nonzero(g, bits, t_ne(g, t_zext(g, t_binary(g, T_UDIV, x, y), 32), q));
}

static void floats_divide_up_to_23_bits(void **state) {
  Workbench *w = *state;
  assert_true(is_proved(w, float_quotient_differs(w->g, 23, T_FLT)));
  assert_false(is_proved(w, float_quotient_differs(w->g, 24, T_FLT)));
  assert_false(is_proved(w, float_quotient_differs(w->g, 23, T_FEQ)));
}

static void related_divisions_keep_every_solution(void **state) {
  Workbench *w = *state;
  for (unsigned round = 0; round < 200; round++)
    assert_false(impossible_in_abstract(w->g, relate_divisions(w->g, random_possible_goal(w, 5)),
                                        (SatLimits){1000, distant_deadline()}));
}

// With a multiplier that is `excess` more than the least above 2^shift / divisor.
static Term magic_differs(Graph *g, uint32_t width, uint64_t divisor, uint32_t shift, int excess,
                          bool is_signed) {
  Term x = input(g, "x", width), c = t_const(g, 3 * width, divisor);
  Term magic = t_add_const(g, t_binary(g, T_UDIV, t_mask(g, 3 * width, shift, 1), c), 1 + excess);
  Term q =
      t_extract(g, t_mul(g, (is_signed ? t_sext : t_zext)(g, x, 3 * width), magic), shift, width);
  q = is_signed ? t_add(g, q, t_zext(g, t_sign(g, x), width)) : q;
  return t_ne(g, q, t_binary(g, is_signed ? T_SDIV : T_UDIV, x, t_zext(g, c, width)));
}

// Running all inputs says which multipliers are right.
static void constant_divisions_stay_equal(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  unsigned proved = 0;
  for (unsigned round = 0; round < 300; round++) {
    Term goal =
        magic_differs(g, 8, 3 + random_below(&w->random, 120), 8 + random_below(&w->random, 8),
                      (int)random_below(&w->random, 8) / 3 - (round % 7 == 0), round % 2);
    Term recovered = recover_constant_divisions(NULL, g, goal, distant_deadline());
    assert_true(are_always_equal(g, goal, recovered));
    proved += term_is_zero(g, recovered);
  }
  assert_true(proved > 20);
  expect_proved(w, magic_differs(g, 64, 10, 66, 0, true), "algebra");
  expect_proved(w, magic_differs(g, 64, 7, 67, 0, false), "algebra");
  expect_refuted(w, magic_differs(g, 64, 7, 66, 0, false));
}

static void divisibility_tests_stay_equal(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  unsigned changed = 0;
  for (unsigned round = 0; round < 1500; round++) {
    Term p = t_mul(g, input(g, "x", 8), t_const(g, 8, random_next(&w->random)));
    p = t_add_const(g, p, round % 2 * random_below(&w->random, 256));
    uint32_t turn = random_below(&w->random, 3);
    if (turn)
      p = t_concat(g, round % 3 ? t_zext(g, p, turn) : 0, t_extract(g, p, turn, 8 - turn));
    Term test = t_below(g, p, 2 + random_below(&w->random, 1U << (1 + round % 6)));
    Term recovered = recover_divisibility(g, test);
    assert_true(are_always_equal(g, test, recovered));
    changed += recovered != test;
  }
  assert_true(changed > 20);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GOAL_TEST(newton_steps_are_proved),
      GOAL_TEST(flawed_steps_are_not_proved),
      GOAL_TEST(a_zero_divisor_is_not_assumed_away),
      GOAL_TEST(floats_divide_up_to_23_bits),
      GOAL_TEST(related_divisions_keep_every_solution),
      GOAL_TEST(constant_divisions_stay_equal),
      GOAL_TEST(divisibility_tests_stay_equal),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
