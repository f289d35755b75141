// Checks the cases in tests/harness/check/pairs. Each is one MIR body in which lines that start
// with `-` belong to `before` alone and lines with `+` to `after` alone, under a heading
//
//   == TRIPLE [strict]: VERDICT [KIND, or words of the reason or of an assumption] ; what it shows
//
// With `ir` for the triple, or `/ir` after it, it is a module of LLVM IR.
// Every refutation is also run again from the values that it shows.
#include "harness/check/check.h"
#include "harness/read/read.h"

#include <glib.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static const Function *ir_side_of(Arena *arena, char **lines, char left_out) {
  const char *text = "";
  for (char **line = lines + 1; *line; line++)
    if (**line != left_out)
      text = arena_printf(arena, "%s%s\n", text, *line + (**line == '-' || **line == '+'));
  Diagnostic error = {0};
  const Module *module = read_ir(arena, "pair", text, NULL, &error);
  if (!module)
    fail_msg("%s: %s", lines[0], error.message);
  return module ? &module->functions.items[module->functions.count - 1] : NULL;
}

// A line `name: value` ahead of the body is a field of the function.
static const Function *side_of(Arena *arena, char **lines, char left_out, const char *triple) {
  if (g_str_has_suffix(triple, "ir"))
    return ir_side_of(arena, lines, left_out);
  const char *fields = "", *body = "";
  for (char **line = lines + 1; *line; line++) {
    const char *text = **line == '-' || **line == '+' ? *line + 1 : *line;
    if (**line == left_out)
      continue;
    if (g_regex_match_simple("^[a-zA-Z]+: ", text, 0, 0))
      fields = arena_printf(arena, "%s%s\n", fields, text);
    else
      body =
          arena_printf(arena, "%s  %s%s\n", body, g_str_has_prefix(text, "bb.") ? "" : "  ", text);
  }
  Diagnostic error = {0};
  const char *text = arena_printf(arena, "---\nname: f\n%sbody: |\n  bb.0:\n%s...\n", fields, body);
  const Module *module = read_mir(arena, "pair", text, triple, &error);
  if (!module)
    fail_msg("%s: %s", lines[0], error.message);
  return module ? &module->functions.items[0] : NULL;
}

static bool same_bindings(Bindings a, Bindings b) {
  bool same = a.count == b.count;
  for (uint32_t i = 0; same && i < a.count; i++)
    same = !strcmp(a.items[i].name, b.items[i].name) && !strcmp(a.items[i].value, b.items[i].value);
  return same;
}

static bool replays(Arena *arena, const Function *before, const Function *after,
                    const CheckOptions *options, const Counterexample *shown) {
  const Bindings lists[] = {shown->inputs, shown->choices, shown->memory, shown->functions};
  Bindings settings = {0};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    EACH (binding, lists[i])
      PUSH(arena, settings, *binding);
  Result failure;
  const Counterexample *again = check_run(arena, before, after, options, settings, &failure);
  return again && same_bindings(again->expected, shown->expected) &&
         same_bindings(again->actual, shown->actual) &&
         !same_bindings(again->expected, again->actual);
}

static const char *summary(Arena *arena, Result result) {
  const char *text = arena_printf(arena, "%s %s", result.kind ? result.kind : "",
                                  result.reason ? result.reason : "");
  EACH (assumption, result.assumes)
    text = arena_printf(arena, "%s [%s]", text, *assumption);
  return text;
}

static bool passes(Solver *solver, const char *text) {
  Arena *arena = arena_new();
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  g_auto(GStrv) heading =
      g_regex_split_simple("^(\\S+?)( strict|): (\\w+) *(.*?) *;", lines[0], 0, 0);
  assert_int_equal(g_strv_length(heading), 6);
  CheckOptions options = {.triple = heading[1], .strict_poison = *heading[2], .timeout = 30};
  const Function *before = side_of(arena, lines, '+', options.triple);
  const Function *after = side_of(arena, lines, '-', options.triple);
  heading[1][strcspn(heading[1], "/")] = 0;
  Result result = check_case(arena, solver, before, after, &options);
  bool passed = !strcmp(verdict_name(result.verdict), heading[3]) &&
                strstr(summary(arena, result), heading[4]);
  if (!passed)
    print_error("%s\n  gave %s %s\n", lines[0], verdict_name(result.verdict),
                summary(arena, result));
  if (result.counterexample && !replays(arena, before, after, &options, result.counterexample)) {
    print_error("%s\n  does not replay\n", lines[0]);
    passed = false;
  }
  arena_free(arena);
  return passed;
}

static void check_file(void **state) {
  g_autofree char *path = g_strdup_printf("tests/harness/check/pairs/%s.txt", (const char *)*state);
  g_autofree char *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_auto(GStrv) cases = g_regex_split_simple("^== ", text, G_REGEX_MULTILINE, 0);
  assert_true(g_strv_length(cases) > 1);
  Solver *solver = solver_new((SolverOptions){.jobs = 1});
  unsigned failures = 0;
  for (char **one = cases + 1; *one; one++)
    failures += !passes(solver, *one);
  solver_free(solver);
  assert_int_equal(failures, 0);
}

#define TOPIC(name)                                                                                \
  { name, check_file, NULL, NULL, name }

int main(void) {
  const struct CMUnitTest tests[] = {TOPIC("undefined"),  TOPIC("floats"),     TOPIC("memory"),
                                     TOPIC("observable"), TOPIC("library"),    TOPIC("targets"),
                                     TOPIC("ir"),         TOPIC("poison"),     TOPIC("amdgpu"),
                                     TOPIC("accesses"),   TOPIC("registers"),  TOPIC("facts"),
                                     TOPIC("intrinsics"), TOPIC("provenance"), TOPIC("duties")};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
