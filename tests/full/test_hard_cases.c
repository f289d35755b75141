// A variant that is only tested runs here on 10^9 inputs aimed at its hard cases. What runs is the
// generated C of `before` and `after`, so this tests the compiler code and not a transcription.
#include "harness/native/native.h"
#include "model/backend/generate.h"
#include "model/base/clock.h"
#include "tests/support/catalog_cases.h"

#include <dlfcn.h>
#include <glib.h>
#include <inttypes.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

enum { HARD_CASES = 1000000000, ENOUGH_FOR_A_MISTAKE = 1000000, COMPILE_SECONDS = 600 };

typedef uint64_t Mismatch(const uint64_t *row);

static void *compile(const Difference *difference, const Layout *layout) {
  char *source = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&source, &size);
  generate_prelude(out);
  generate_function(out, "run", difference->graph, layout, &difference->mismatch, 1);
  fputs("uint64_t mismatch(const uint64_t *row) { uint64_t bit; run(row, &bit); return bit; }\n",
        out);
  fclose(out);
  void *library = native_build(source, clock_seconds() + COMPILE_SECONDS);
  free(source);
  assert_non_null(library);
  return library;
}

static uint32_t limb_of(const Graph *g, const Layout *layout, const char *name) {
  EACH (slot, layout->slots) {
    if (!strcmp(g->leaves.items[slot->leaf].name, name))
      return slot->limb;
  }
  fail_msg("nothing depends on %s", name);
  return 0;
}

// Where each word of the input goes in a row. Each register of a tuple is a leaf of its own.
static void place_words(const Graph *g, const Layout *layout, const LoweringVariant *variant,
                        uint32_t *limbs) {
  EACH_NAMED(field, variant->inputs) {
    assert_int_equal(field->name[0], '$');
    g_auto(GStrv) registers = g_strsplit(field->name + 1, "_", -1);
    for (char **name = registers; *name; name++)
      *limbs++ = limb_of(g, layout, arena_printf(g->arena, "$%s", *name));
  }
}

// How many inputs agree before one does not. Inputs on which `before` is undefined do not count.
static uint64_t count_agreeing(const CatalogEntry *entry, const LoweringVariant *variant,
                               const EmbeddedFile *after, uint64_t limit) {
  Arena *arena = arena_new();
  CheckOptions options = entry_options(arena, entry);
  Result failure;
  Difference *difference = check_difference(
      arena, embedded_function(embedded_module(arena, catalog_before(entry)), variant->name),
      embedded_function(embedded_module(arena, after), variant->name), &options, &failure);
  assert_non_null(difference);
  Layout layout = layout_new(arena, difference->graph, &difference->mismatch, 1);
  void *library = compile(difference, &layout);
  Mismatch *mismatch = (Mismatch *)dlsym(library, "mismatch");
  uint32_t limbs[LOWERING_MAX_BYTES / 4] = {0};
  size_t words = lowering_size(variant->inputs) / 4;
  place_words(difference->graph, &layout, variant, limbs);

  uint64_t *row = NEW(arena, uint64_t, layout.limbs), random = 1, count = 0;
  while (count < limit) {
    uint8_t input[LOWERING_MAX_BYTES];
    hard_input(variant, &random, input);
    for (size_t i = 0; i < words; i++)
      row[limbs[i]] = element_get(input, 4, i);
    if (mismatch(row))
      break;
    count += !variant->defined || variant->defined(variant, input);
  }
  dlclose(library);
  arena_free(arena);
  return count;
}

static void a_mistake_shows(void **state) {
  (void)state;
  const CatalogEntry *entry = catalog_find("fdiv64");
  const LoweringMistake *mistake = entry->model->mistakes;
  assert_true(count_agreeing(entry, lowering_variant(entry->model, mistake->variant),
                             catalog_wrong(entry, mistake),
                             ENOUGH_FOR_A_MISTAKE) < ENOUGH_FOR_A_MISTAKE);
}

static void analysed_variants_pass_their_hard_cases(void **state) {
  (void)state;
  EACH_NAMED(entry, catalog_entries()) {
    EACH_NAMED(variant, entry->model->variants) {
      if (!variant->only_tested && !has_word("fdiv32 fdiv64 fsqrt64 udiv64", entry->name))
        continue;
      uint64_t count = count_agreeing(entry, variant, catalog_after(entry), HARD_CASES);
      print_message("%s %s: %" PRIu64 " inputs agree\n", entry->name, variant->name, count);
      assert_int_equal(count, HARD_CASES);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_mistake_shows),
      cmocka_unit_test(analysed_variants_pass_their_hard_cases),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
