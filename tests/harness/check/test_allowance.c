// The allowance may run out at any step of a check, the explanation of a counterexample included.
#include "harness/check/attempt.h"
#include "harness/check/loops.h"
#include "model/base/clock.h"
#include "tests/support/reading.h"

#include <math.h>

static const Function *with_body(Arena *arena, const char *lines) {
  const char *text = arena_printf(
      arena, "define <2 x i16> @f(<2 x i16> %%x, <2 x i16> %%y, ptr %%p) {\n%s\n}\n", lines);
  return function_from_text(arena, text, "aarch64");
}

// Stops the check after each number of terms in turn, and gives the verdict of the whole one.
static Verdict verdict_after_every_stop(const char *first, const char *second) {
  for (uint32_t terms = 0;; terms++) {
    Arena *arena = arena_new();
    Allowance allowance = {.deadline = INFINITY, .terms = terms};
    CheckOptions options = {.triple = "aarch64", .timeout = 1200, .allowance = &allowance};
    Solver *solver = solver_new((SolverOptions){.jobs = 1});
    Question question = {arena,
                         solver,
                         with_body(arena, first),
                         with_body(arena, second),
                         &options,
                         clock_seconds() + options.timeout};
    Result result;
    Subject *subject = attempt_prepare(&question, simplest_plan(&question), &result);
    if (subject)
      result = attempt_decide(&question, subject);
    solver_free(solver);
    arena_free(arena);
    if (!allowance.fault)
      return result.verdict;
    assert_int_not_equal(result.verdict, VERDICT_PROVED);
  }
}

static const char sum[] = "%s = add nsw <2 x i16> %x, %y\n"
                          "store <2 x i16> %s, ptr %p\n"
                          "%r = freeze <2 x i16> %s\n"
                          "ret <2 x i16> %r";

static void a_refutation_can_be_stopped_anywhere(void **state) {
  (void)state;
  const char *wrong = "%s = or <2 x i16> %x, %y\nstore <2 x i16> %s, ptr %p\nret <2 x i16> %s";
  assert_int_equal(verdict_after_every_stop(sum, wrong), VERDICT_REFUTED);
}

static void a_proof_can_be_stopped_anywhere(void **state) {
  (void)state;
  const char *right = "%s = add <2 x i16> %y, %x\nstore <2 x i16> %s, ptr %p\n"
                      "%r = freeze <2 x i16> %s\nret <2 x i16> %r";
  assert_int_equal(verdict_after_every_stop(sum, right), VERDICT_PROVED);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_refutation_can_be_stopped_anywhere),
                                     cmocka_unit_test(a_proof_can_be_stopped_anywhere)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
