// Division of integers up to 2^23 in magnitude, as floats.
//
// A quotient that is not whole is at least 1 / b below the next integer, which is 1 / a of itself.
// Two roundings add less than that, so the product, cut toward zero, is never too high. It may be
// one too low, and the remainder, which is exact, says so. With 24 bits it can be too high.
#include "lowerings/hardware.h"
#include "lowerings/lowering.h"

typedef enum { RIGHT, UNCORRECTED } Mistake;
enum { UNSIGNED, SIGNED };

static int32_t operand(const LoweringVariant *variant, const uint8_t *input, size_t index) {
  uint32_t bits = (uint32_t)element_get(input, 4, index);
  return variant->parameter == SIGNED ? (int32_t)bits >> 8 : (int32_t)(bits >> 9);
}

static bool defined(const LoweringVariant *variant, const uint8_t *input) {
  int32_t a = operand(variant, input, 0), b = operand(variant, input, 1);
  return b != 0 && (a != -(1 << 23) || b != -1);
}

static void reference(const LoweringVariant *variant, const uint8_t *input, uint8_t *output) {
  element_set(output, 4, 0, (uint32_t)(operand(variant, input, 0) / operand(variant, input, 1)));
}

static void sequence(const LoweringVariant *variant, const uint8_t *input, uint8_t *output,
                     Mistake mistake) {
  float n = (float)operand(variant, input, 0), d = (float)operand(variant, input, 1);
  float cut = truncf(n * reciprocal32(d));
  uint32_t quotient = convert_to_s32(cut);
  if (mistake != UNCORRECTED && fabsf(fmaf(-cut, d, n)) >= fabsf(d))
    quotient += (n < 0) != (d < 0) ? UINT32_MAX : 1;
  element_set(output, 4, 0, quotient);
}

LOWERING_VERSION(lowered, sequence, RIGHT)
LOWERING_VERSION(uncorrected, sequence, UNCORRECTED)

// A multiple of the divisor, or one less.
static void aim(const LoweringVariant *variant, uint8_t *input) {
  uint64_t dice = element_get(input, 4, 0), shift = variant->parameter == SIGNED ? 8 : 9;
  uint64_t b = (element_get(input, 4, 1) >> (9 + dice % 23)) + 1, a = (dice >> 9) / b * b;
  element_set(input, 4, 0, (a - (dice >> 8 & 1)) << shift);
  element_set(input, 4, 1, b << shift);
}

#define DIVISION(title, signedness)                                                                \
  {                                                                                                \
    .name = (title), .inputs = {INTEGER("%a", 4), INTEGER("%b", 4)},                               \
    .outputs = {INTEGER("return", 4)}, .reference = reference, .lowered = lowered,                 \
    .defined = defined, .aim = aim, .parameter = (signedness)                                      \
  }

static const LoweringVariant variants[] = {
    DIVISION("unsigned", UNSIGNED),
    DIVISION("signed", SIGNED),
    {0},
};

static const LoweringMistake mistakes[] = {
    {"uncorrected", "the estimate is taken as the quotient", "unsigned", uncorrected},
    {0},
};

const Lowering lowering = {"division of narrow integers as floats", variants, mistakes};
