// What a model.c exports: its variants and wrong variants, over byte buffers. This file is
// installed as <lowproof/lowering.h>, and `lowproof fuzz model.c` builds a user's model against it.
//
// A model.c of the catalog includes only the C library and headers under lowerings/, so it builds
// alone:
//   cc -std=c11 -ffp-contract=off -I ROOT lowerings/NAME/model.c DRIVER.c -lm
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { LOWERING_MAX_FIELDS = 16, LOWERING_MAX_BYTES = 2048 };

// A buffer is its fields in order, little-endian, with no padding.
typedef struct {
  // As the compiler code names it: a physical register, an IR argument, "return", or *%p for the
  // memory at an argument. Any other name is a value that only the C model has.
  const char *name;
  uint32_t bytes; // of one element: 1, 2, 4 or 8
  uint32_t count; // of elements
  bool is_float;  // one NaN is as good as another in a float output
} LoweringField;

// clang-format off
#define INTEGERS(name, bytes, count) {name, bytes, count, false}
#define FLOATS(name, bytes, count) {name, bytes, count, true}
// clang-format on
#define INTEGER(name, bytes) INTEGERS(name, bytes, 1)
#define FLOAT(name, bytes) FLOATS(name, bytes, 1)

typedef struct LoweringVariant LoweringVariant;
// `output` is zeroed before the call. Any bytes on which the variant is defined are a valid input.
typedef void LoweringFunction(const LoweringVariant *variant, const uint8_t *input,
                              uint8_t *output);

// Defines the LoweringFunction `name` as `sequence` with a fourth argument, so that a model can
// write its sequence once and mark in it where each mistake departs.
#define LOWERING_VERSION(name, sequence, mistake)                                                  \
  static void name(const LoweringVariant *variant, const uint8_t *input, uint8_t *output) {        \
    sequence(variant, input, output, mistake);                                                     \
  }

struct LoweringVariant {
  const char *name; // also the name of its function in `before` and `after`
  LoweringField inputs[LOWERING_MAX_FIELDS], outputs[LOWERING_MAX_FIELDS]; // up to a NULL name
  LoweringFunction *reference, *lowered;
  // False where the reference is poison or undefined. NULL if it never is.
  bool (*defined)(const LoweringVariant *variant, const uint8_t *input);
  // Turns random bytes into an input near where this lowering is most likely to fail. May be NULL.
  void (*aim)(const LoweringVariant *variant, uint8_t *input);
  unsigned parameter; // the model's own: a width, an operation
  unsigned places; // by which a float output may differ from the reference's, for an approximation
  // Why no proof is expected, so that the verdict is `tested`. NULL for a variant that proves.
  const char *only_tested;
};

// A plausible mistake. The entry's wrong-NAME.mir (or .ll) makes the same one in compiler code.
typedef struct {
  const char *name, *summary;
  const char *variant; // the one that it is a wrong version of
  LoweringFunction *lowered;
} LoweringMistake;

typedef struct {
  const char *summary;
  const LoweringVariant *variants; // up to a NULL name
  const LoweringMistake *mistakes; // up to a NULL name; a user's model may leave it NULL
} Lowering;

// Each model.c defines this. The build renames it so that all entries link into one program.
extern const Lowering lowering;

static inline size_t lowering_size(const LoweringField *fields) {
  size_t size = 0;
  for (const LoweringField *field = fields; field->name; field++)
    size += field->bytes * field->count;
  return size;
}

static inline const LoweringVariant *lowering_variant(const Lowering *model, const char *name) {
  for (const LoweringVariant *variant = model->variants; variant->name; variant++)
    if (!strcmp(variant->name, name))
      return variant;
  return NULL;
}

// Element `index` of a buffer of `bytes`-byte elements.
static inline uint64_t element_get(const uint8_t *buffer, size_t bytes, size_t index) {
  uint64_t value = 0;
  memcpy(&value, buffer + index * bytes, bytes);
  return value;
}

static inline void element_set(uint8_t *buffer, size_t bytes, size_t index, uint64_t value) {
  memcpy(buffer + index * bytes, &value, bytes);
}

static inline bool element_is_nan(uint64_t value, size_t bytes) {
  uint64_t infinity = bytes == 2 ? 0x7c00 : bytes == 4 ? 0x7f800000 : 0x7ff0000000000000;
  return (value & (UINT64_MAX >> (65 - 8 * bytes))) > infinity;
}

static inline bool lowering_outputs_equal(const LoweringVariant *variant, const uint8_t *expected,
                                          const uint8_t *actual) {
  for (const LoweringField *field = variant->outputs; field->name; field++) {
    for (size_t i = 0; i < field->count; i++) {
      uint64_t a = element_get(expected, field->bytes, i), b = element_get(actual, field->bytes, i);
      bool nan_a = field->is_float && element_is_nan(a, field->bytes);
      bool nan_b = field->is_float && element_is_nan(b, field->bytes);
      if (nan_a != nan_b || (!nan_a && (a > b ? a - b : b - a) > variant->places))
        return false;
    }
    expected += field->bytes * field->count;
    actual += field->bytes * field->count;
  }
  return true;
}

// Runs the reference and `lowered` (the variant's own, or a mistake's), and says whether they
// differ. An input outside the variant's domain is no difference, and leaves the outputs zero.
static inline bool lowering_differs(const LoweringVariant *variant, LoweringFunction *lowered,
                                    const uint8_t *input, uint8_t *expected, uint8_t *actual) {
  size_t size = lowering_size(variant->outputs);
  memset(expected, 0, size);
  memset(actual, 0, size);
  if (variant->defined && !variant->defined(variant, input))
    return false;
  variant->reference(variant, input, expected);
  lowered(variant, input, actual);
  return !lowering_outputs_equal(variant, expected, actual);
}
