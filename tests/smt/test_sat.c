// Circuits compute what the evaluator computes, and the SAT solver answers for the circuit.
#include "model/backend/evaluate.h"
#include "model/backend/sampler.h"
#include "smt/exhaust/exhaust.h"
#include "smt/sat/blast.h"
#include "smt/sat/sat.h"
#include "smt/transform/softfloat.h"
#include "tests/support/goals.h"

static const uint32_t integer_widths[] = {1, 2, 7, 32, 33, 64, 130};
static const uint32_t float_widths[] = {16, 32, 64, 128};

// Compares on batches of 64 inputs, one in each bit of the circuit's words.
static void check_circuit(Graph *g, Term t, unsigned batches) {
  Arena *arena = arena_new();
  Term lowered = lower_floats(g, t);
  Circuit *circuit = circuit_new(arena);
  const Word *words = blast(circuit, g, term_cone(g, arena, &lowered, 1));
  assert_non_null(words);
  Evaluator *evaluator = evaluator_new(arena, g, &t, 1);
  const Layout *layout = evaluator_layout(evaluator);
  Sampler *sampler = sampler_new(arena, g, layout, t);
  uint64_t *row = NEW(arena, uint64_t, layout->limbs);
  for (unsigned batch = 0; batch < batches; batch++) {
    uint64_t *values = NEW(arena, uint64_t, circuit->gates.count);
    uint64_t *expected = NEW(arena, uint64_t, term_width(g, t));
    for (unsigned lane = 0; lane < 64; lane++) {
      sampler_next(sampler, row);
      evaluator_run_row(evaluator, row);
      EACH (slot, layout->slots)
        for (uint32_t i = 0; i < words[slot->term].width; i++)
          values[wire_gate(words[slot->term].bit[i])] |=
              (uint64_t)bits_test(evaluator_value(evaluator, slot->term), i) << lane;
      for (uint32_t i = 0; i < term_width(g, t); i++)
        expected[i] |= (uint64_t)bits_test(evaluator_value(evaluator, t), i) << lane;
    }
    circuit_simulate(circuit, values);
    for (uint32_t i = 0; i < term_width(g, t); i++)
      if (wire_value(values, words[lowered].bit[i]) != expected[i])
        fail_msg("bit %u of %s from %u to %u bits (aux %u)", i, core_name(term_op(g, t)),
                 term_width(g, term_node(g, t).arg[0]), term_width(g, t), term_node(g, t).aux);
  }
  arena_free(arena);
}

// Narrow formats have small circuits, and their corner cases are denser.
static unsigned batches_for(uint32_t width) { return width <= 16 ? 150 : width <= 64 ? 20 : 6; }

static void check_operation(Graph *g, CoreOp op, uint32_t width, uint32_t aux, uint32_t from) {
  Term operands[3] = {0};
  for (unsigned i = 0; i < core_operands(op); i++)
    operands[i] =
        input(g, arena_printf(g->arena, "operand %u", i), op == T_FLDEXP && i ? 32 : from);
  check_circuit(g, term_intern(g, op, width, aux, operands[0], operands[1], operands[2]),
                op < T_FNEG ? 4 : batches_for(width > from ? width : from));
}

static void integer_circuits_agree_with_the_evaluator(void **state) {
  Graph *g = ((Workbench *)*state)->g;
  for (size_t i = 0; i < COUNT_OF(integer_widths); i++)
    for (CoreOp op = T_NOT; op <= T_CTTZ; op++) {
      uint32_t from = integer_widths[i];
      if (op >= T_EQ && op <= T_SLT)
        check_operation(g, op, 1, 0, from);
      else if (op <= T_ASHR || op >= T_CTPOP)
        check_operation(g, op, from, 0, from);
    }
}

static void float_circuits_agree_with_the_evaluator(void **state) {
  Graph *g = ((Workbench *)*state)->g;
  for (size_t i = 0; i < COUNT_OF(float_widths); i++) {
    uint32_t width = float_widths[i];
    for (CoreOp op = T_FNEG; op <= T_FLDEXP; op++)
      for (uint32_t aux = 0; aux <= (op == T_FROUND ? ROUND_ZERO : 0); aux++)
        check_operation(g, op, op >= T_FISNAN && op <= T_FLT ? 1 : width, aux, width);
    for (size_t k = 0; k < COUNT_OF(float_widths); k++)
      check_operation(g, T_FCONVERT, float_widths[k], 0, width);
    for (size_t k = 0; k < COUNT_OF(integer_widths); k++) {
      check_operation(g, T_FROM_UINT, width, 0, integer_widths[k]);
      check_operation(g, T_FROM_SINT, width, 0, integer_widths[k]);
      check_operation(g, T_TO_UINT, integer_widths[k], 0, width);
      check_operation(g, T_TO_SINT, integer_widths[k], 0, width);
    }
  }
}

// Products that nearly cancel the addend are too rare among independent inputs.
static void cancellation_agrees_with_the_evaluator(void **state) {
  Graph *g = ((Workbench *)*state)->g;
  for (uint32_t width = 16; width <= 64; width *= 2) {
    Term a = input(g, "a", width), b = input(g, "b", width);
    Term nudge = t_sext(g, input(g, "nudge", 3), width);
    Term near = t_add(g, t_unary(g, T_FNEG, t_binary(g, T_FMUL, a, b)), nudge);
    check_circuit(g, term_make(g, T_FMA, width, 0, a, b, near), 30);
    check_circuit(g, t_binary(g, T_FADD, a, t_add(g, t_unary(g, T_FNEG, a), nudge)), 30);
  }
}

static void answers_match_running_all_inputs(void **state) {
  Workbench *w = *state;
  unsigned seen[SOLVER_FAULT + 1] = {0};
  for (unsigned round = 0; round < 400; round++) {
    Term a = random_term(w, 3, 5, 3), b = random_term(w, 3, 5, 3);
    Term goal = t_and(w->g, t_eq(w->g, a, b), random_term(w, 3, 1, 3));
    Answer answer = sat_decide(w->g, goal, (SatLimits){-1, distant_deadline()});
    assert_int_equal(answer.outcome,
                     exhaust(w->g, goal, &(SolverOptions){.jobs = 1}, distant_deadline()).outcome);
    if (answer.outcome == POSSIBLE)
      assert_true(bits_is_ones(evaluate(w->arena, w->g, goal, answer.witness)));
    seen[answer.outcome]++;
  }
  assert_true(seen[IMPOSSIBLE] > 50 && seen[POSSIBLE] > 50);
}

static void equal_arguments_give_equal_results(void **state) {
  Workbench *w = *state;
  Graph *g = w->g;
  Term p = input(g, "p", 64), q = input(g, "q", 64);
  Term sum = t_add(g, t_and(g, p, q), t_or(g, p, q));
  Term byte = term_apply(g, "memory", false, 8, t_add(g, p, q));
  expect_proved(w, t_ne(g, byte, term_apply(g, "memory", false, 8, sum)), "sat");
  Term rare = t_eq(g, t_mul(g, p, t_const(g, 64, 12345)), t_const(g, 64, 987654321));
  expect_refuted(w, t_and(g, rare, t_ne(g, byte, term_apply(g, "memory", false, 8, p))));
  expect_refuted(w, t_and(g, rare, t_ne(g, byte, term_apply(g, "other", false, 8, sum))));
}

static void a_circuit_past_the_limit_is_undecided(void **state) {
  Graph *g = ((Workbench *)*state)->g;
  Term goal = t_is_zero(g, t_mul(g, input(g, "a", 4096), input(g, "b", 4096)));
  assert_int_equal(sat_decide(g, goal, (SatLimits){-1, distant_deadline()}).outcome, UNDECIDED);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      GOAL_TEST(integer_circuits_agree_with_the_evaluator),
      GOAL_TEST(float_circuits_agree_with_the_evaluator),
      GOAL_TEST(cancellation_agrees_with_the_evaluator),
      GOAL_TEST(answers_match_running_all_inputs),
      GOAL_TEST(equal_arguments_give_equal_results),
      GOAL_TEST(a_circuit_past_the_limit_is_undecided),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
