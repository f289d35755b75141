// 64-bit unsigned division from a float reciprocal.
//
// The estimate of 2^64 / b has about 22 right bits, and its factor keeps it on the low side. Each
// Newton step doubles the right bits and stays on that side, so after two the quotient is short
// only by what the truncating multiplies drop. Two corrections mend that.
#include "lowerings/integer_division.h"

static uint64_t estimate_inverse(uint64_t b) {
  float b_float = (float)high_word(b) * 0x1p32F + (float)low_word(b);
  float scaled = reciprocal32(b_float) * 0x1.fffff8p63F;
  float high = truncf(scaled * 0x1p-32F);
  return merge_words(convert_to_u32(high * -0x1p32F + scaled), convert_to_u32(high));
}

static void sequence(const LoweringVariant *variant, const uint8_t *input, uint8_t *output,
                     int newton_steps) {
  uint64_t a = element_get(input, 8, 0), b = element_get(input, 8, 1);
  uint64_t inverse = estimate_inverse(b);
  for (int i = 0; i < newton_steps; i++)
    inverse += umulh64(inverse, (0 - b) * inverse);
  division_output(variant, output, correct_quotient(a, b, umulh64(a, inverse), 2));
}

LOWERING_VERSION(lowered, sequence, 2)
LOWERING_VERSION(one_refinement, sequence, 1)

static void aim(const LoweringVariant *variant, uint8_t *input) {
  aim_division(input, variant->inputs[0].bytes, 64);
}

#define DIVISION(title, result)                                                                    \
  {                                                                                                \
    .name = (title), .inputs = {INTEGER("$vgpr0_vgpr1", 8), INTEGER("$vgpr2_vgpr3", 8)},           \
    .outputs = {INTEGER("$vgpr0_vgpr1", 8)}, .reference = divide_unsigned, .lowered = lowered,     \
    .defined = divisor_is_nonzero, .aim = aim, .parameter = (result)                               \
  }

static const LoweringVariant variants[] = {
    DIVISION("quotient", QUOTIENT),
    DIVISION("remainder", REMAINDER),
    {0},
};

static const LoweringMistake mistakes[] = {
    {"one-refinement", "the second Newton step is left out", "quotient", one_refinement},
    {0},
};

const Lowering lowering = {"64-bit unsigned division from a float reciprocal", variants, mistakes};
