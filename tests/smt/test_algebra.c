// Polynomials equal their terms, and prove products and divisions by constants at full width.
#include "model/backend/evaluate.h"
#include "model/base/clock.h"
#include "smt/algebra/algebra.h"
#include "smt/algebra/translate.h"
#include "smt/transform/division.h"
#include "smt/z3/query.h"
#include "tests/support/goals.h"

static Integer value_of(Ring *ring, Polynomial polynomial, const Integer *atoms) {
  Integer sum = ring->zero;
  EACH (summand, polynomial) {
    Integer product = summand->coefficient;
    for (unsigned i = 0; i < MAX_DEGREE && summand->monomial.atom[i]; i++)
      product = integer_apply(ring->arena, mpz_mul, product, atoms[summand->monomial.atom[i]]);
    sum = integer_apply(ring->arena, mpz_add, sum, product);
  }
  return sum;
}

static void assert_within(Integer value, Interval range) {
  assert_true(mpz_cmp(range.low, value) <= 0 && mpz_cmp(value, range.high) <= 0);
}

static void check_translation(const Translation *translation, const Evaluator *evaluator) {
  Ring *ring = translation->ring;
  Arena *arena = ring->arena;
  Integer *atoms = NEW(arena, Integer, ring->atoms.count);
  for (uint32_t i = 1; i < ring->atoms.count; i++) {
    Atom atom = ring->atoms.items[i];
    atoms[i] = atom.term ? integer_from_bits(arena, evaluator_value(evaluator, atom.term))
                         : value_of(ring, atom.dividend, atoms);
    atoms[i] = integer_apply(arena, mpz_fdiv_q, atoms[i],
                             atom.term ? integer_power(arena, atom.low) : atom.divisor);
    if (atom.term)
      atoms[i] = integer_apply(arena, mpz_fdiv_r, atoms[i], integer_power(arena, atom.width));
    assert_within(atoms[i], atom.range);
  }
  EACH (t, translation->cone) {
    Integer value = value_of(ring, translation->congruent[*t].polynomial, atoms);
    Bits expected = evaluator_value(evaluator, *t);
    assert_within(value, translation->congruent[*t].range);
    assert_true(bits_equal(bits_from_mpz(arena, expected.width, value), expected));
  }
}

static void polynomials_equal_their_terms(void **state) {
  Workbench *w = *state;
  for (unsigned round = 0; round < 250; round++) {
    Arena *arena = arena_new();
    w->g->raw = round % 4 == 0;
    uint32_t width = round % 3 ? 2 + round % 7 : 32;
    Term t = random_term(w, width, width, 4);
    Term same[] = {t, merge_polynomials(w->g, t), divide_magnitudes(w->g, t),
                   expand_remainders(w->g, t)};
    const Translation *translation = translate(arena, w->g, t, NULL);
    assert_non_null(translation);
    Evaluator *evaluator = evaluator_new(arena, w->g, same, COUNT_OF(same));
    for (unsigned run = 0; run < 6; run++) {
      evaluator_run(evaluator, random_witness(w));
      check_translation(translation, evaluator);
      for (size_t i = 1; i < COUNT_OF(same); i++)
        assert_true(bits_equal(evaluator_value(evaluator, t), evaluator_value(evaluator, same[i])));
    }
    arena_free(arena);
  }
}

static void integer_arithmetic_keeps_every_solution(void **state) {
  Workbench *w = *state;
  for (unsigned round = 0; round < 40; round++) {
    Term goal = random_possible_goal(w, 2 + round % 4);
    assert_int_not_equal(z3_decide_integers(w->z3, w->g, goal, clock_seconds() + 0.1).outcome,
                         IMPOSSIBLE);
  }
}

enum { NO_FLAW = -1 };

// Schoolbook multiplication in 32-bit limbs, with carries found by comparison. The carry numbered
// `flaw` is lost.
static Term limb_product(Graph *g, Term a, Term b, uint32_t result_limbs, int flaw) {
  uint32_t limbs = term_width(g, a) / 32;
  Term result = 0, carries = t_zero(g, 32);
  for (uint32_t column = 0; column < result_limbs; column++) {
    Term sum = carries;
    carries = t_zero(g, 32);
    for (uint32_t k = 0; k < 2 * limbs * limbs; k++) {
      uint32_t is_high = k % 2, i = k / 2 % limbs, j = k / 2 / limbs;
      if (i + j + is_high != column)
        continue;
      Term x = t_extract(g, a, 32 * i, 32), y = t_extract(g, b, 32 * j, 32);
      Term part = is_high ? high_product(g, x, y) : t_mul(g, x, y);
      sum = t_add(g, sum, part);
      if (flaw--)
        carries = t_add(g, carries, t_zext(g, t_ult(g, sum, part), 32));
    }
    result = t_concat(g, sum, result);
  }
  return result;
}

static void limb_products_are_proved(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  for (uint32_t limbs = 2; limbs <= 4; limbs++) {
    Term a = input(g, "a", 32 * limbs), b = input(g, "b", 32 * limbs);
    expect_proved(w, t_ne(g, t_mul(g, a, b), limb_product(g, a, b, limbs, NO_FLAW)), "algebra");
    Term high = t_extract(g, limb_product(g, a, b, 2 * limbs, NO_FLAW), 32 * limbs, 32 * limbs);
    expect_proved(w, t_ne(g, high_product(g, a, b), high), "algebra");
  }
  Term a = input(g, "a", 64), b = input(g, "b", 64);
  expect_refuted(w,
                 t_ne(g, high_product(g, a, b), t_extract(g, limb_product(g, a, b, 4, 3), 64, 64)));
}

static void signed_high_product_is_proved(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  Term a = input(g, "a", 64), b = input(g, "b", 64);
  Term expected = t_extract(g, t_mul(g, t_sext(g, a, 128), t_sext(g, b, 128)), 64, 64);
  Term half_fixed = t_sub(g, high_product(g, a, b), t_and(g, t_sext(g, t_sign(g, a), 64), b));
  Term fixed = t_sub(g, half_fixed, t_and(g, t_sext(g, t_sign(g, b), 64), a));
  expect_proved(w, t_ne(g, expected, fixed), "algebra");
  expect_refuted(w, t_ne(g, expected, half_fixed));
}

static void overflow_by_halves_is_proved(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  Term a = input(g, "a", 64), b = input(g, "b", 64);
  Term a0 = t_extract(g, a, 0, 32), a1 = t_extract(g, a, 32, 32);
  Term b0 = t_extract(g, b, 0, 32), b1 = t_extract(g, b, 32, 32);
  Term fits =
      t_and(g, t_or(g, t_is_zero(g, a1), t_is_zero(g, b1)),
            t_and(g, t_is_zero(g, high_product(g, a1, b0)), t_is_zero(g, high_product(g, a0, b1))));
  Term cross = t_add(g, t_mul(g, a1, b0), t_mul(g, a0, b1));
  Term no_carry = t_ule(g, cross, t_add(g, cross, high_product(g, a0, b0)));
  Term expected = t_is_zero(g, high_product(g, a, b));
  expect_proved(w, t_ne(g, expected, t_and(g, fits, no_carry)), "integers");
  expect_refuted(w, t_ne(g, expected, fits));
}

static Term shifted(Graph *g, CoreOp op, Term a, uint32_t amount) {
  return t_binary(g, op, a, t_const(g, term_width(g, a), amount));
}

static Term by_seven_differs(Graph *g, uint64_t magic) {
  Term x = input(g, "x", 64), high = high_product(g, x, t_const(g, 64, magic));
  Term quotient = shifted(g, T_LSHR, t_add(g, shifted(g, T_LSHR, t_sub(g, x, high), 1), high), 2);
  return t_ne(g, t_binary(g, T_UDIV, x, t_const(g, 64, 7)), quotient);
}

static Term by_signed_five_differs(Graph *g, uint64_t magic) {
  Term x = input(g, "x", 64);
  Term high = t_extract(g, t_mul(g, t_sext(g, x, 128), t_const(g, 128, magic)), 64, 64);
  Term quotient = t_add(g, shifted(g, T_ASHR, high, 1), shifted(g, T_LSHR, high, 63));
  return t_ne(g, t_binary(g, T_SDIV, x, t_const(g, 64, 5)), quotient);
}

static void division_by_a_constant_is_proved(void **state) {
  Workbench *w = *state;
  expect_proved(w, by_seven_differs(w->g, UINT64_C(0x2492492492492493)), "algebra");
  expect_refuted(w, by_seven_differs(w->g, UINT64_C(0x2492492492492494)));
  expect_proved(w, by_signed_five_differs(w->g, UINT64_C(0x6666666666666667)), "algebra");
  expect_refuted(w, by_signed_five_differs(w->g, UINT64_C(0x6666666666666668)));
}

// Terms are placeholders from then on, and no divisor may be taken from one.
static void running_out_of_terms_proves_nothing(void **state) {
  Workbench *w = *state;
  for (uint32_t terms = 0;; terms++) {
    Graph *g = graph_new(w->arena);
    Term goal = by_signed_five_differs(g, UINT64_C(0x6666666666666667));
    g->allowance = &(Allowance){distant_deadline(), terms};
    Knowledge *knowledge = knowledge_new();
    Solver *solver = solver_new((SolverOptions){.jobs = 1, .knowledge = knowledge});
    Answer answer = decide(solver, g, goal, EFFORT_GLANCE, distant_deadline());
    solver_free(solver);
    knowledge_free(knowledge);
    assert_int_equal(answer.outcome == IMPOSSIBLE, !g->fault);
    if (!g->fault) {
      assert_true(terms > 0);
      return;
    }
  }
}

static void a_remainder_from_its_quotient_is_proved(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  Term a = input(g, "a", 64), b = input(g, "b", 64);
  Term remainder = t_add(g, a, t_mul(g, t_binary(g, T_SDIV, a, b), t_neg(g, b)));
  expect_proved(w, t_ne(g, t_binary(g, T_SREM, a, b), remainder), "algebra");
  expect_refuted(w, t_ne(g, t_binary(g, T_UREM, a, b), remainder));
}

static void only_an_odd_factor_cancels(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  Term a = input(g, "a", 64), b = input(g, "b", 64);
  Term same = t_eq(g, a, t_add_const(g, b, 1));
  for (uint32_t shift = 0; shift < 2; shift++) {
    Term start = t_add(g, shifted(g, T_SHL, a, shift), shifted(g, T_SHL, a, shift + 2));
    Term end = t_add_const(g, t_mul(g, b, t_const(g, 64, 5 << shift)), 5 << shift);
    Term goal = t_ne(g, t_eq(g, start, end), same);
    if (shift)
      expect_refuted(w, goal);
    else
      expect_proved(w, goal, "algebra");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GOAL_TEST(polynomials_equal_their_terms),
      GOAL_TEST(integer_arithmetic_keeps_every_solution),
      GOAL_TEST(limb_products_are_proved),
      GOAL_TEST(signed_high_product_is_proved),
      GOAL_TEST(overflow_by_halves_is_proved),
      GOAL_TEST(division_by_a_constant_is_proved),
      GOAL_TEST(only_an_odd_factor_cancels),
      GOAL_TEST(a_remainder_from_its_quotient_is_proved),
      GOAL_TEST(running_out_of_terms_proves_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
