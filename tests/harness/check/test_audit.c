// The audit catches a wrong rewrite rule. This program's own table of comparison rules takes the
// place of the library's when it is linked.
#include "harness/check/audit.h"
#include "harness/native/cvc5.h"
#include "model/term/rule.h"
#include "tests/support/reading.h"

// False if x is the largest number.
static Term successor_is_greater(Graph *g, Node n) {
  return n.arg[1] == t_add_const(g, n.arg[0], 1) ? t_bool(g, true) : 0;
}

const Rule comparison_rules[] = {RULE(successor_is_greater, OP(SLT)), {0}};

static const Function *returning(Arena *arena, const char *lines) {
  const char *text = arena_printf(arena, "define i1 @f(i32 %%x) {\n%s\nret i1 %%r\n}\n", lines);
  return function_from_text(arena, text, "aarch64");
}

static Result audited(Arena *arena, const char *first, const char *second) {
  const Function *before = returning(arena, first), *after = returning(arena, second);
  CheckOptions options = {.triple = "aarch64", .timeout = 1200};
  Solver *solver = solver_new((SolverOptions){.jobs = 1, .auditor = cvc5_answer});
  Result result = check_case(arena, solver, before, after, &options);
  assert_int_equal(result.verdict, VERDICT_PROVED);
  audit_result(arena, solver, before, after, &options, &result);
  solver_free(solver);
  return result;
}

static void a_false_proof_is_an_error(void **state) {
  Result result =
      audited(*state, "%y = add i32 %x, 1\n%r = icmp slt i32 %x, %y", "%r = icmp eq i32 %x, %x");
  assert_int_equal(result.verdict, VERDICT_ERROR);
  assert_non_null(strstr(result.reason, "%x = 0x7fffffff"));
}

static void a_true_proof_is_confirmed(void **state) {
  Result result =
      audited(*state, "%y = add i32 %x, 1\n%r = icmp ult i32 %y, %x", "%r = icmp eq i32 %x, -1");
  assert_int_equal(result.verdict, VERDICT_PROVED);
  assert_int_equal(result.audit, AUDIT_CONFIRMED);
}

int main(void) {
  const struct CMUnitTest tests[] = {READING_TEST(a_false_proof_is_an_error),
                                     READING_TEST(a_true_proof_is_confirmed)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
