// decide() as a whole: remembered answers, limits, abstraction, pruning, case splits and Z3.
#include "model/backend/evaluate.h"
#include "model/base/clock.h"
#include "smt/decide/knowledge.h"
#include "smt/strategy/abstraction.h"
#include "smt/strategy/choices.h"
#include "smt/strategy/split.h"
#include "tests/support/goals.h"

#include <glib.h>
#include <string.h>

static bool same_key(const Graph *g, Term a, Term b) {
  GoalKey first = goal_key(g, a), second = goal_key(g, b);
  return !memcmp(&first, &second, sizeof first);
}

static void keys_ignore_names_and_nothing_else(void **state) {
  Graph *g = ((Workbench *)*state)->g;
  g->raw = true;
  Term a = input(g, "a", 8), b = input(g, "b", 8), c = input(g, "c", 8);
  assert_true(same_key(g, t_ult(g, a, b), t_ult(g, c, a)));
  assert_false(same_key(g, t_ult(g, a, b), t_ult(g, a, a)));
  assert_false(same_key(g, t_ult(g, a, b), t_slt(g, a, b)));
  Term low = t_extract(g, a, 0, 4), middle = t_extract(g, a, 2, 4), high = t_extract(g, a, 4, 4);
  assert_true(same_key(g, t_eq(g, low, middle), t_eq(g, middle, high)));
  assert_false(same_key(g, t_eq(g, low, middle), t_eq(g, low, high)));
  assert_false(same_key(g, t_eq(g, t_zext(g, low, 8), a), t_eq(g, t_zext(g, high, 8), a)));
  assert_false(same_key(g, t_below(g, a, 3), t_below(g, a, 5)));
  assert_false(same_key(g, t_ult(g, t_not(g, a), a), t_ult(g, t_not(g, a), b)));
  Term f_a = term_apply(g, "f", false, 8, a), f_b = term_apply(g, "f", false, 8, b);
  Term h_a = term_apply(g, "h", false, 8, a), h_b = term_apply(g, "h", false, 8, b);
  assert_true(same_key(g, t_eq(g, f_a, f_b), t_eq(g, h_a, h_b)));
  assert_false(same_key(g, t_eq(g, f_a, f_b), t_eq(g, f_a, h_b)));
}

// Equal to a + b, but not by rewriting.
static Term disguised_sum(Graph *g, Term a, Term b) {
  return t_add(g, t_and(g, a, b), t_or(g, a, b));
}

static Term sums_differ(Graph *g, const char *name) {
  Term a = input(g, name, 64), b = input(g, "z", 64);
  return t_ne(g, t_add(g, a, b), disguised_sum(g, a, b));
}

static void a_proof_is_remembered_past_the_deadline(void **state) {
  Workbench *w = *state;
  assert_int_equal(decide(w->solver, w->g, sums_differ(w->g, "a"), EFFORT_FULL, 0).outcome,
                   UNDECIDED);
  expect_proved(w, sums_differ(w->g, "a"), "diagram");
  Graph *other = graph_new(w->arena);
  assert_int_equal(decide(w->solver, other, sums_differ(other, "b"), EFFORT_FULL, 0).outcome,
                   IMPOSSIBLE);
}

static void old_facts_make_room_unless_they_are_used(void **state) {
  Knowledge *knowledge = ((Workbench *)*state)->knowledge;
  GoalKey used = {.bytes[31] = 1}, unused = {.bytes[31] = 2}, filler = {0};
  Fact fact = {.impossible = true};
  knowledge_add(knowledge, &used, &fact);
  knowledge_add(knowledge, &unused, &fact);
  for (uint32_t i = 0; i < 150000; i++) {
    memcpy(filler.bytes, &i, sizeof i);
    knowledge_add(knowledge, &filler, &fact);
    assert_true(i % 1000 || knowledge_find(knowledge, &used, &fact));
  }
  assert_false(knowledge_find(knowledge, &unused, &fact));
}

static gpointer claim_briefly(gpointer knowledge) {
  return GINT_TO_POINTER(knowledge_claim(knowledge, &(GoalKey){0}, clock_seconds() + 0.01));
}

static gpointer claim_patiently(gpointer knowledge) {
  return GINT_TO_POINTER(knowledge_claim(knowledge, &(GoalKey){0}, distant_deadline()));
}

static void one_thread_at_a_time_has_a_goal(void **state) {
  Knowledge *knowledge = ((Workbench *)*state)->knowledge;
  assert_non_null(claim_patiently(knowledge));
  assert_null(claim_patiently(knowledge)); // a thread never waits for itself
  GThread *waiting = g_thread_new(NULL, claim_patiently, knowledge);
  assert_null(g_thread_join(g_thread_new(NULL, claim_briefly, knowledge)));
  knowledge_release(knowledge, &(GoalKey){0});
  assert_non_null(g_thread_join(waiting));
}

// True, but beyond every strategy: the square root of a rounded square is the magnitude.
static void a_hopeless_goal_is_tested_and_not_proved(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  Term x = t_concat(g, t_const(g, 12, 0x3ff), input(g, "fraction", 52));
  Term goal = t_ne(g, x, t_unary(g, T_FSQRT, t_binary(g, T_FMUL, x, x)));
  Answer first = decide(w->solver, g, goal, EFFORT_FULL, clock_seconds() + 29);
  assert_int_equal(first.outcome, UNDECIDED);
  assert_true(first.tested > 1000);
  assert_int_equal(decide(w->solver, g, goal, EFFORT_FULL, 0).tested, first.tested);
}

static void costly_operations_on_equal_operands_are_equal(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  Term a = input(g, "a", 64), b = input(g, "b", 64), c = input(g, "c", 64);
  Term sum = t_add(g, a, b), same = disguised_sum(g, a, b);
  SatLimits limits = {-1, distant_deadline()};
  static const CoreOp commutative[] = {T_MUL, T_FADD, T_FMUL}, ordered[] = {T_UDIV, T_SREM, T_FDIV};
  for (size_t i = 0; i < COUNT_OF(ordered); i++) {
    CoreOp op = commutative[i];
    expect_proved(w, t_ne(g, t_binary(g, op, sum, c), term_intern(g, op, 64, 0, c, same, 0)),
                  "abstraction");
    op = ordered[i];
    expect_proved(w, t_ne(g, t_binary(g, op, sum, c), t_binary(g, op, same, c)), "abstraction");
    assert_false(impossible_in_abstract(
        g, t_ne(g, t_binary(g, op, sum, c), t_binary(g, op, c, same)), limits));
  }
  Term up = term_make(g, T_FROUND, 64, ROUND_UP, a, 0, 0);
  assert_false(impossible_in_abstract(
      g, t_ne(g, up, term_make(g, T_FROUND, 64, ROUND_DOWN, a, 0, 0)), limits));
}

static void a_rare_mistake_beside_a_divider_is_found(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  Term a = input(g, "a", 64), b = input(g, "b", 64), quotient = t_binary(g, T_FDIV, a, b);
  Term rare = t_eq(g, t_add(g, a, t_binary(g, T_LSHR, a, t_const(g, 64, 7))),
                   t_const(g, 64, 0x123456789abcdef));
  Answer answer =
      decide(w->solver, g, t_ne(g, quotient, t_binary(g, T_FDIV, t_ite(g, rare, b, a), b)),
             EFFORT_FULL, distant_deadline());
  assert_int_equal(answer.outcome, POSSIBLE);
  assert_string_equal(answer.method, "abstraction+sat+z3");
}

static void abstraction_keeps_every_solution(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  SatLimits limits = {1000, distant_deadline()};
  for (unsigned round = 0; round < 100; round++) {
    Term goal = random_possible_goal(w, 7);
    assert_false(impossible_in_abstract(g, goal, limits));
    assert_false(impossible_by_congruence(g, goal, limits));
  }
  Term a = input(g, "a", 16), b = input(g, "b", 16), inputs = t_concat(g, a, b);
  for (unsigned round = 0; round < 200; round++) {
    CoreOp op = T_FADD + round % (T_FLIBM - T_FADD);
    Term second = op == T_FLDEXP ? t_sext(g, b, 32) : core_operands(op) > 1 ? b : 0;
    Term t = t_concat(g, term_intern(g, op, 16, 0, a, second, op == T_FMA ? a : 0), inputs);
    Term value = term_constant(g, evaluate(w->arena, g, t, random_witness(w)));
    Term goal = term_intern(g, T_EQ, 1, 0, t, value, 0);
    assert_false(impossible_in_abstract(g, goal, limits));
    assert_false(impossible_by_congruence(g, goal, limits));
  }
}

// Zeros, a cancelling sum, an underflow, infinity and a NaN, each with either sign.
static void abstraction_keeps_the_sign_of_a_result(void **state) {
  static const uint64_t halves[] = {0, 1, 0x3c00, 0x7c00, 0x7e01};
  static const CoreOp ops[] = {T_FADD, T_FMUL, T_FDIV, T_FMA};
  enum { VALUES = 2 * COUNT_OF(halves) };
  Workbench *w = *state;
  Graph *g = w->g;
  Term a = input(g, "a", 16), b = input(g, "b", 16);
  for (unsigned i = 0; i < COUNT_OF(ops) * VALUES * VALUES; i++) {
    unsigned first = i % VALUES, second = i / VALUES % VALUES;
    CoreOp op = ops[i / VALUES / VALUES];
    Term x = t_const(g, 16, halves[first / 2] | first % 2 << 15);
    Term y = t_const(g, 16, halves[second / 2] | second % 2 << 15);
    Term unknown =
        t_concat(g, term_intern(g, op, 16, 0, a, b, op == T_FMA ? b : 0), t_concat(g, a, b));
    Term known = t_concat(g, term_make(g, op, 16, 0, x, y, op == T_FMA ? y : 0), t_concat(g, x, y));
    assert_false(impossible_in_abstract(g, term_intern(g, T_EQ, 1, 0, unknown, known, 0),
                                        (SatLimits){1000, distant_deadline()}));
  }
}

static void only_equal_operations_are_merged(void **state) {
  Graph *g = ((Workbench *)*state)->g;
  Term a = input(g, "a", 32), b = input(g, "b", 32), sum = t_add(g, a, b);
  Term rare = t_eq(g, t_xor(g, t_mul(g, a, t_const(g, 32, 77777)), b), t_const(g, 32, 0x1234567));
  Term root = t_unary(g, T_FSQRT, sum), same = t_unary(g, T_FSQRT, disguised_sum(g, a, b));
  Term almost = t_unary(g, T_FSQRT, t_ite(g, rare, a, sum));
  assert_true(term_is_zero(g, merge_equivalents(g, t_ne(g, root, same), distant_deadline())));
  assert_false(term_is_zero(g, merge_equivalents(g, t_ne(g, root, almost), distant_deadline())));
}

// `after` gives arbitrary bits for a at `limit` or above, and the goal assumes a < 100.
static Term guarded_result_differs(Graph *g, uint64_t limit) {
  Term a = input(g, "a", 16), choice = term_leaf(g, ROLE_AFTER, "choice", 16);
  return t_and(g, t_below(g, a, 100), t_ne(g, a, t_ite(g, t_below(g, a, limit), a, choice)));
}

static void choices_go_only_where_they_do_not_matter(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  assert_true(
      term_is_zero(g, prune_choices(g, guarded_result_differs(g, 101), true, distant_deadline())));
  expect_refuted(w, prune_choices(g, guarded_result_differs(g, 99), true, distant_deadline()));
  expect_proved(w, without_choices(g, guarded_result_differs(g, 101), distant_deadline()), "");
  expect_refuted(w, without_choices(g, guarded_result_differs(g, 99), distant_deadline()));
  Term middling = t_eq(g, term_leaf(g, ROLE_AFTER, "choice", 16), t_const(g, 16, 0x1234));
  expect_refuted(w, without_choices(g, middling, distant_deadline()));
}

// Multiplying by 1 << amount is shifting, except that `after` takes `flawed` for 0.
static Term scaling_differs(Graph *g, uint64_t flawed) {
  Term x = input(g, "x", 64), amount = t_zext(g, input(g, "amount", 6), 64);
  Term used = t_ite(g, t_eq(g, amount, t_const(g, 64, flawed)), t_zero(g, 64), amount);
  return t_ne(g, t_binary(g, T_SHL, x, amount),
              t_mul(g, x, t_binary(g, T_SHL, t_const(g, 64, 1), used)));
}

static Answer decide_case(void *context, Term goal) {
  Workbench *w = context;
  return decide(w->solver, w->g, goal, EFFORT_QUICK, distant_deadline());
}

static void a_case_split_covers_every_case(void **state) {
  Workbench *w = *state;
  expect_proved(w, scaling_differs(w->g, 0), "split");
  for (uint64_t flawed = 1; flawed < 64; flawed += 31) {
    Term goal = scaling_differs(w->g, flawed);
    Answer answer = split_cases(w->g, goal, ON_STEERING_BITS, decide_case, w);
    assert_int_equal(answer.outcome, POSSIBLE);
    assert_true(bits_is_ones(evaluate(w->arena, w->g, goal, answer.witness)));
  }
}

static void z3_answers_the_baseline_and_quantifiers(void **state) {
  Graph *g = ((Workbench *)*state)->g;
  Solver *solver = solver_new((SolverOptions){.baseline = true});
  Term a = input(g, "a", 8), b = input(g, "b", 8), byte = term_apply(g, "memory", false, 8, a);
  Answer answer = decide(solver, g, t_ne(g, t_add(g, a, b), disguised_sum(g, a, b)), EFFORT_FULL,
                         distant_deadline());
  assert_int_equal(answer.outcome, IMPOSSIBLE);
  assert_string_equal(answer.method, "z3");
  Term goal = t_ult(g, byte, term_apply(g, "memory", false, 8, b));
  assert_int_equal(decide(solver, g, goal, EFFORT_FULL, distant_deadline()).outcome, POSSIBLE);
  Terms bound = {&b, 1, 1};
  answer = decide_for_all(solver, g, t_ule(g, b, a), bound, distant_deadline());
  assert_int_equal(answer.outcome, POSSIBLE);
  assert_true(bits_is_ones(evaluate(g->arena, g, a, answer.witness)));
  assert_int_equal(decide_for_all(solver, g, t_ult(g, b, a), bound, distant_deadline()).outcome,
                   IMPOSSIBLE);
  solver_free(solver);
}

static void z3_stops_at_the_deadline_and_then_goes_on(void **state) {
  Graph *g = ((Workbench *)*state)->g;
  g->raw = true;
  Solver *solver = solver_new((SolverOptions){.baseline = true});
  Term a = input(g, "a", 32), b = input(g, "b", 32);
  Term whole = t_binary(g, T_MUL, t_binary(g, T_UDIV, a, b), b);
  Term hard = t_ne(g, t_add(g, whole, t_binary(g, T_UREM, a, b)), a);
  assert_int_equal(decide(solver, g, hard, EFFORT_FULL, clock_seconds() + 0.05).outcome, UNDECIDED);
  assert_int_equal(decide(solver, g, t_ult(g, a, b), EFFORT_FULL, distant_deadline()).outcome,
                   POSSIBLE);
  solver_free(solver);
}

static void z3_gets_no_quantifier_over_a_huge_circuit(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  for (uint32_t width = 8; width <= 512; width *= 64) {
    Term a = input(g, width == 8 ? "a" : "c", width), b = input(g, width == 8 ? "b" : "d", width);
    Term goal = t_is_zero(g, t_binary(g, T_MUL, a, b));
    assert_int_equal(
        decide_for_all(w->solver, g, goal, (Terms){&b, 1, 1}, distant_deadline()).outcome,
        width == 8 ? POSSIBLE : UNDECIDED);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GOAL_TEST(keys_ignore_names_and_nothing_else),
      GOAL_TEST(a_proof_is_remembered_past_the_deadline),
      GOAL_TEST(old_facts_make_room_unless_they_are_used),
      GOAL_TEST(one_thread_at_a_time_has_a_goal),
      GOAL_TEST(a_hopeless_goal_is_tested_and_not_proved),
      GOAL_TEST(costly_operations_on_equal_operands_are_equal),
      GOAL_TEST(a_rare_mistake_beside_a_divider_is_found),
      GOAL_TEST(abstraction_keeps_every_solution),
      GOAL_TEST(abstraction_keeps_the_sign_of_a_result),
      GOAL_TEST(only_equal_operations_are_merged),
      GOAL_TEST(choices_go_only_where_they_do_not_matter),
      GOAL_TEST(a_case_split_covers_every_case),
      GOAL_TEST(z3_answers_the_baseline_and_quantifiers),
      GOAL_TEST(z3_stops_at_the_deadline_and_then_goes_on),
      GOAL_TEST(z3_gets_no_quantifier_over_a_huge_circuit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
