// The theorems about refined estimates, against the evaluator and against wrong sequences.
#include "harness/read/read.h"
#include "model/backend/probe.h"
#include "model/base/clock.h"
#include "model/term/build.h"
#include "smt/rounding/rounding.h"
#include "tests/support/catalog_cases.h"

#include <glib.h>
#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

static const char *const names[] = {"fdiv32", "fdiv64", "fsqrt64"};

static Difference *difference_from(Arena *arena, const CatalogEntry *entry, const char *text) {
  CheckOptions options = entry_options(arena, entry);
  const char *variant = entry->model->variants->name;
  Diagnostic error = {0};
  const Module *after = read_mir(arena, "", text, options.triple, &error);
  assert_non_null(after);
  Result failure = {0};
  return check_difference(
      arena, embedded_function(embedded_module(arena, catalog_before(entry)), variant),
      embedded_function(after, variant), arena_copy(arena, &options, sizeof options), &failure);
}

static bool is_proved(const Difference *d) {
  return impossible_by_rounding(d->graph, d->mismatch, (SatLimits){200000, clock_seconds() + 600});
}

static bool can_hold(Graph *g, Term goal, uint64_t runs) {
  uint64_t tried = 0;
  return probe(g, goal, (ProbeLimits){1, runs, INFINITY}, &tried);
}

// Each operation is left out in turn: its first operand takes its place.
static void the_facts_hold_of_every_sequence(void **state) {
  (void)state;
  enum { RUNS = 3000 };
  g_autoptr(GRegex) step = g_regex_new("= G_F(?:MA|MUL|ADD) (%\\w+).*", 0, 0, NULL);
  unsigned stated = 0;
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const CatalogEntry *entry = catalog_find(names[i]);
    const char *text = catalog_after(entry)->text;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(step, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
      int start, end, from, to;
      g_match_info_fetch_pos(match, 0, &start, &end);
      g_match_info_fetch_pos(match, 1, &from, &to);
      Arena *arena = arena_new();
      const char *addend = strrchr(arena_strndup(arena, text + start, end - start), '%');
      const char *kept = starts_with(text + start, "= G_FMA")
                             ? addend
                             : arena_strndup(arena, text + from, to - from);
      Difference *d = difference_from(
          arena, entry, arena_printf(arena, "%.*s= COPY %s%s", start, text, kept, text + end));
      assert_non_null(d);
      Term facts = rounding_facts(d->graph, d->mismatch);
      stated += !term_is_const(d->graph, facts);
      assert_false(can_hold(d->graph, t_not(d->graph, facts), RUNS));
      arena_free(arena);
    }
  }
  assert_in_range(stated, 3, UINT32_MAX);
}

static void right_sequences_are_proved_and_wrong_ones_are_not(void **state) {
  (void)state;
  enum { RUNS = 30000 };
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    Arena *arena = arena_new();
    const CatalogEntry *entry = catalog_find(names[i]);
    Difference *d = difference_from(arena, entry, catalog_after(entry)->text);
    assert_true(is_proved(d));
    assert_false(can_hold(d->graph, t_not(d->graph, rounding_facts(d->graph, d->mismatch)), RUNS));
    EACH_NAMED(mistake, entry->model->mistakes) {
      assert_false(is_proved(difference_from(arena, entry, catalog_wrong(entry, mistake)->text)));
    }
    arena_free(arena);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_facts_hold_of_every_sequence),
      cmocka_unit_test(right_sequences_are_proved_and_wrong_ones_are_not),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
