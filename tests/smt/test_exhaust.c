// Running all inputs, in the evaluator and compiled, and the long test.
#include "harness/native/native.h"
#include "model/backend/evaluate.h"
#include "model/base/clock.h"
#include "model/term/build.h"
#include "model/term/primitives_random.h"
#include "smt/exhaust/exhaust.h"

#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

static const SolverOptions interpreted = {.jobs = 2};
static const SolverOptions compiled = {.build = native_build, .jobs = 2};

static int set_up(void **state) {
  Graph *g = *state = graph_new(arena_new());
  g->raw = true;
  return 0;
}

static int tear_down(void **state) {
  arena_free(((Graph *)*state)->arena);
  return 0;
}

static Term input(Graph *g, const char *name, uint32_t width) {
  return term_leaf(g, ROLE_INPUT, name, width);
}

static uint64_t value_of(Graph *g, Term t, const Witness *witness) {
  return *evaluate(g->arena, g, t, witness).limbs;
}

static uint32_t bits_of(Graph *g, Term t) { return exhaust_bits(g, &t, 1); }

static void counts_only_bits_that_matter(void **state) {
  Graph *g = *state;
  Term x = input(g, "x", 64), y = input(g, "y", 200);
  assert_int_equal(bits_of(g, t_extract(g, y, 60, 9)), 9);
  assert_int_equal(bits_of(g, t_and(g, x, t_const(g, 64, 0xf00f))), 8);
  assert_int_equal(bits_of(g, t_extract(g, t_mul(g, x, t_extract(g, y, 100, 64)), 4, 4)), 16);
  assert_int_equal(bits_of(g, t_binary(g, T_LSHR, x, t_const(g, 64, 50))), 14);
  assert_int_equal(bits_of(g, t_extract(g, t_binary(g, T_UDIV, x, x), 0, 1)), 64);
  assert_int_equal(bits_of(g, term_apply(g, "memory", false, 8, x)), 8);
}

static Term random_term(Graph *g, uint64_t *seed, uint32_t width, unsigned depth) {
  if (!depth)
    return random_below(seed, 3)
               ? t_extract(g, input(g, "x", 10), random_below(seed, 11 - width), width)
               : t_const(g, width, random_below(seed, 9));
  CoreOp op = T_AND + random_below(seed, T_ITE - T_AND + 1);
  uint32_t part = 1 + random_below(seed, width), wide = width + random_below(seed, 9 - width);
  if (op == T_EXTRACT)
    return t_extract(g, random_term(g, seed, wide, depth - 1), wide - width, width);
  if (op == T_SEXT)
    return t_sext(g, random_term(g, seed, part, depth - 1), width);
  if (op == T_CONCAT && part < width)
    return t_concat(g, random_term(g, seed, part, depth - 1),
                    random_term(g, seed, width - part, depth - 1));
  Term a = random_term(g, seed, width, depth - 1),
       b = random_term(g, seed, width, random_below(seed, depth));
  if (op >= T_CONCAT)
    return t_ite(g, random_term(g, seed, 1, depth - 1), a, t_not(g, b));
  return t_binary(g, op, a, b);
}

// Dropping a bit that matters would give a false proof.
static void dropped_bits_lose_no_value(void **state) {
  Graph *g = *state;
  uint64_t seed = 1;
  for (unsigned i = 0; i < 1500; i++) {
    Term t = t_extract(g, random_term(g, &seed, 8, 1 + i % 3), random_below(&seed, 7), 2);
    Evaluator *evaluator = evaluator_new(g->arena, g, &t, 1);
    unsigned reached = 0;
    for (uint64_t x = 0; x < 1024; x++) {
      evaluator_run_row(evaluator, (uint64_t[]){0, x});
      reached |= 1U << *evaluator_value(evaluator, t).limbs;
    }
    for (unsigned value = 0; value < 4; value++)
      assert_int_equal(exhaust(g, t_eq(g, t, t_const(g, 2, value)), &interpreted, INFINITY).outcome,
                       reached >> value & 1 ? POSSIBLE : IMPOSSIBLE);
  }
}

// The two leaves multiplied by an odd number, which is `value` times it for one input only.
static Term only_at(Graph *g, uint32_t width, uint64_t value) {
  Term joined = t_concat(g, t_extract(g, input(g, "x", 64), 40, width - 9), input(g, "y", 9));
  return t_eq(g, t_mul(g, joined, t_const(g, width, 12345)), t_const(g, width, value * 12345));
}

static void finds_a_single_input_anywhere(void **state) {
  Graph *g = *state;
  static const uint64_t values[] = {0, 0x3fff, 0x4000, 0x1ffff};
  for (size_t i = 0; i < COUNT_OF(values); i++) {
    Answer answer = exhaust(g, only_at(g, 17, values[i]), &interpreted, INFINITY);
    assert_int_equal(answer.outcome, POSSIBLE);
    assert_int_equal(value_of(g, input(g, "x", 64), answer.witness), values[i] >> 9 << 40);
  }
  Answer last = exhaust(g, only_at(g, 30, 0x3fffffff), &compiled, INFINITY);
  assert_int_equal(last.outcome, POSSIBLE);
  assert_int_equal(value_of(g, input(g, "y", 9), last.witness), 0x1ff);
}

static void proves_in_compiled_code(void **state) {
  Graph *g = *state;
  Term x = input(g, "x", 13), y = input(g, "y", 13);
  Term rebuilt = t_add(g, t_mul(g, t_binary(g, T_SDIV, x, y), y), t_binary(g, T_SREM, x, y));
  Answer answer = exhaust(g, t_ne(g, rebuilt, x), &compiled, INFINITY);
  assert_int_equal(answer.outcome, IMPOSSIBLE);
  assert_string_equal(answer.method, "exhaustive");
}

static void gives_up_without_a_proof(void **state) {
  Graph *g = *state;
  Term x = input(g, "x", 34), wide = input(g, "wide", 64), never = t_ult(g, wide, wide);
  assert_int_equal(exhaust(g, never, &compiled, INFINITY).outcome, UNDECIDED);
  assert_true(isinf(exhaust_seconds(g, &never, 1, &compiled)));
  double soon = clock_seconds() + 0.05;
  assert_int_equal(exhaust(g, t_ult(g, x, x), &interpreted, soon).outcome, UNDECIDED);
  assert_false(exhaust_extremes(g, x, false, t_bool(g, true), &interpreted, soon).complete);
}

static void free_functions_stay_functions(void **state) {
  Graph *g = *state;
  Term p = input(g, "p", 64), a = term_apply(g, "memory", false, 8, p);
  Term b = term_apply(g, "memory", false, 8, input(g, "q", 64));
  Answer answer = exhaust(g, t_ult(g, a, b), &interpreted, INFINITY);
  assert_int_equal(answer.outcome, POSSIBLE);
  assert_true(value_of(g, a, answer.witness) < value_of(g, b, answer.witness));
  Term again = term_apply(g, "memory", false, 8, t_not(g, t_not(g, p)));
  assert_int_not_equal(exhaust(g, t_ult(g, a, again), &interpreted, INFINITY).outcome, POSSIBLE);
}

static void assert_extremes(Graph *g, uint32_t bits, const SolverOptions *options) {
  Term x = input(g, "x", bits), value = t_mul(g, t_sext(g, x, 70), t_const(g, 70, 3));
  Term guard = t_and(g, t_slt(g, t_signed(g, bits, -100), x), t_slt(g, x, t_const(g, bits, 50)));
  Extremes range = exhaust_extremes(g, value, true, guard, options, INFINITY);
  assert_true(range.complete && !range.empty);
  assert_true(bits_equal(range.minimum, term_bits(g, t_signed(g, 70, -297))));
  assert_true(bits_equal(range.maximum, term_bits(g, t_signed(g, 70, 147))));
}

static void finds_extremes_under_a_guard(void **state) {
  Graph *g = *state;
  assert_extremes(g, 16, &interpreted);
  assert_extremes(g, 26, &compiled);
  Term x = input(g, "x", 8);
  Extremes odd = exhaust_extremes(g, x, false, t_extract(g, x, 0, 1), &interpreted, INFINITY);
  assert_int_equal(*odd.minimum.limbs, 1);
  assert_int_equal(*odd.maximum.limbs, 255);
  assert_true(exhaust_extremes(g, x, false, t_ult(g, x, x), &interpreted, INFINITY).empty);
}

static void long_test_counts_and_finds(void **state) {
  Graph *g = *state;
  Term x = input(g, "x", 64), y = input(g, "y", 64), remainder = t_binary(g, T_UREM, x, y);
  Answer none = exhaust_sample(g, t_ult(g, x, remainder), 5000, &interpreted, INFINITY);
  assert_int_equal(none.outcome, UNDECIDED);
  assert_int_equal(none.tested, 5000);
  // About one input in a million, and no boundary.
  Term hash = t_mul(g, t_add(g, remainder, t_const(g, 64, 77)), t_const(g, 64, 0x9e3779b97f4a7c15));
  Term rare = t_eq(g, t_extract(g, hash, 44, 20), t_const(g, 20, 0x12345));
  Answer found = exhaust_sample(g, rare, 1000000000, &compiled, INFINITY);
  assert_int_equal(found.outcome, POSSIBLE);
  assert_int_equal(value_of(g, rare, found.witness), 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(counts_only_bits_that_matter),  TEST(dropped_bits_lose_no_value),
      TEST(finds_a_single_input_anywhere), TEST(proves_in_compiled_code),
      TEST(gives_up_without_a_proof),      TEST(free_functions_stay_functions),
      TEST(finds_extremes_under_a_guard),  TEST(long_test_counts_and_finds),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
