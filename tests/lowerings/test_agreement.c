// Each C function of the catalog computes what its compiler code does, so the two cannot drift
// apart. They share no code, so this also checks the meanings of the opcodes.
#include "harness/check/counterexample.h"
#include "smt/accuracy/interpret.h"
#include "tests/support/catalog_cases.h"

#include <assert.h>
#include <setjmp.h>

#include <cmocka.h>

// Small inputs are quick to run, so a function gets this many bytes of them in all.
enum { INPUT_BYTES = 600 };

static Bindings settings_of(Arena *arena, const LoweringField *fields, const uint8_t *bytes) {
  Bindings settings = {0};
  EACH_NAMED(field, fields) {
    PUSH(arena, settings,
         {field->name, hexadecimal(arena, bytes, field->bytes * field->count), NULL});
    bytes += field->bytes * field->count;
  }
  return settings;
}

// Returns false if the result is poison, which has no counterpart in C.
static bool run_code(Subject *subject, const LoweringVariant *variant, const uint8_t *input,
                     uint8_t *output) {
  Arena *arena = subject->g->arena;
  const char *error = NULL;
  Witness *witness =
      witness_from_settings(subject, settings_of(arena, variant->inputs, input), &error);
  if (!witness)
    fail_msg("%s", error);
  share_resources(subject->g, witness);
  EACH (output, subject->query->obligations)
    witness_set_functions(subject->g, witness, output->expected.bits);
  Bindings results = describe_run(subject, witness)->expected;
  EACH_NAMED(field, variant->outputs) {
    uint32_t size = field->bytes * field->count;
    const char *value = value_named(results, field->name);
    assert_non_null(value);
    Bits bits;
    if (!bits_parse(arena, 8 * size, value, &bits))
      return false;
    memcpy(output, bits.limbs, size);
    output += size;
  }
  return true;
}

typedef struct {
  const CatalogEntry *entry;
  const LoweringVariant *variant;
  const Module *module;
  LoweringFunction *model;
  bool is_wrong;
} Pair;

static bool compare_on(Subject *subject, const Pair *pair, const uint8_t *input) {
  const LoweringVariant *variant = pair->variant;
  Arena *arena = subject->g->arena;
  uint8_t from_c[LOWERING_MAX_BYTES] = {0}, from_code[LOWERING_MAX_BYTES] = {0};
  if (variant->defined && !variant->defined(variant, input))
    return false;
  pair->model(variant, input, from_c);
  bool has_value = run_code(subject, variant, input, from_code);
  if (has_value ? !lowering_outputs_equal(variant, from_c, from_code) : !pair->is_wrong) {
    uint32_t size = lowering_size(variant->outputs);
    fail_msg("%s %s on %s: C gives %s, the code %s", pair->module->path, variant->name,
             hexadecimal(arena, input, lowering_size(variant->inputs)),
             hexadecimal(arena, from_c, size),
             has_value ? hexadecimal(arena, from_code, size) : "poison");
  }
  return has_value;
}

static void compare(Pair pair) {
  assert(pair.variant);
  Arena *arena = arena_new();
  CheckOptions options = entry_options(arena, pair.entry);
  Result failure;
  Subject *subject = subject_new(arena, embedded_function(pair.module, pair.variant->name), NULL,
                                 &options, &failure);
  if (!subject)
    fail_msg("%s %s: %s", pair.module->path, pair.variant->name, failure.reason);
  assert(subject);
  uint8_t input[LOWERING_MAX_BYTES];
  uint64_t random = 1;
  size_t compared = 0;
  for (size_t i = 0; catalog_seed(pair.entry, pair.variant, i, input); i++)
    compare_on(subject, &pair, input);
  for (size_t used = 0; used < INPUT_BYTES; used += lowering_size(pair.variant->inputs)) {
    mixed_input(pair.variant, &random, input);
    compared += compare_on(subject, &pair, input);
  }
  assert_int_not_equal(compared, 0);
  arena_free(arena);
}

static void c_and_compiler_code_agree(void **state) {
  const CatalogEntry *entry = *state;
  Arena *arena = arena_new();
  const Module *before = embedded_module(arena, catalog_before(entry));
  const Module *after = embedded_module(arena, catalog_after(entry));
  EACH_NAMED(variant, entry->model->variants) {
    compare((Pair){entry, variant, before, variant->reference, false});
    compare((Pair){entry, variant, after, variant->lowered, false});
  }
  EACH_NAMED(mistake, entry->model->mistakes) {
    compare((Pair){entry, lowering_variant(entry->model, mistake->variant),
                   embedded_module(arena, catalog_wrong(entry, mistake)), mistake->lowered, true});
  }
  arena_free(arena);
}

// test_loop_agreement.c has the entries that run on a wave or on arrays.
static bool has_plain_inputs(const CatalogEntry *entry) {
  EACH_NAMED(field, entry->model->variants->inputs) {
    if (field->name[0] == '*' || !strcmp(field->name, "$exec"))
      return false;
  }
  return true;
}

int main(void) {
  int failures = 0;
  EACH_NAMED(entry, catalog_entries()) {
    const struct CMUnitTest tests[] = {{.name = entry->name,
                                        .test_func = c_and_compiler_code_agree,
                                        .initial_state = (void *)entry}};
    if (has_plain_inputs(entry))
      failures += cmocka_run_group_tests(tests, NULL, NULL);
  }
  return failures != 0;
}
