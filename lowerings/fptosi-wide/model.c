// A double as a 128-bit integer, with no float instruction.
//
// The value is the 53-bit significand times two to the exponent field less 1075. A shift to the
// right drops the fraction, which rounds the magnitude toward zero. Below 1 the shift would be too
// long, so that case is apart.
#include "lowerings/floats.h"
#include "lowerings/lowering.h"

typedef enum { RIGHT, NARROW_SHIFT } Mistake;

static void set_result(const LoweringVariant *variant, uint8_t *output, __uint128_t value) {
  memcpy(output, &value, lowering_size(variant->outputs));
}

static bool defined(const LoweringVariant *variant, const uint8_t *input) {
  double x = float_get(input, variant->inputs[0].bytes, 0);
  return x >= -0x1p127 && x < 0x1p127;
}

static void reference(const LoweringVariant *variant, const uint8_t *input, uint8_t *output) {
  set_result(variant, output, (__uint128_t)(__int128_t)float_get(input, 8, 0));
}

static void sequence(const LoweringVariant *variant, const uint8_t *input, uint8_t *output,
                     Mistake mistake) {
  const uint64_t hidden = UINT64_C(1) << 52;
  uint64_t bits = element_get(input, 8, 0), field = bits >> 52 & 0x7ff;
  __uint128_t size = bits % hidden + hidden;
  size = field < 1023 ? 0 : field < 1075 ? size >> (1075 - field) : size << (field - 1075);
  if (mistake == NARROW_SHIFT)
    size = (uint64_t)size;
  set_result(variant, output, bits >> 63 ? -size : size);
}

LOWERING_VERSION(lowered, sequence, RIGHT)
LOWERING_VERSION(narrow_shift, sequence, NARROW_SHIFT)

static void aim(const LoweringVariant *variant, uint8_t *input) {
  float_aim_exponent(input, variant->inputs[0].bytes, -2, 130);
}

static const LoweringVariant variants[] = {
    {.name = "f64",
     .inputs = {FLOAT("%x", 8)},
     .outputs = {INTEGERS("return", 8, 2)},
     .reference = reference,
     .lowered = lowered,
     .defined = defined,
     .aim = aim},
    {0},
};

static const LoweringMistake mistakes[] = {
    {"narrow-shift", "the shift to the left keeps only 64 bits", "f64", narrow_shift},
    {0},
};

const Lowering lowering = {"a double as a 128-bit integer, by shifts", variants, mistakes};
