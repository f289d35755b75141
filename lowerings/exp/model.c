// The exponential of a half within 2 ULP, from the hardware's power of two.
//
// An absolute error in the exponent is a relative error in the result. The exponent reaches 16, so
// in a half it would lose four bits. In a single it loses none that count.
#include "lowerings/hardware.h"
#include "lowerings/lowering.h"

typedef enum { RIGHT, HALF_EXPONENT } Mistake;

static void reference(const LoweringVariant *variant, const uint8_t *input, uint8_t *output) {
  float_set(output, variant->outputs[0].bytes, 0, exp(float_get(input, 2, 0)));
}

static void sequence(const LoweringVariant *variant, const uint8_t *input, uint8_t *output,
                     Mistake mistake) {
  float x = (float)float_get(input, 2, 0), exponent = x * 0x1.715476p0F;
  if (mistake == HALF_EXPONENT)
    exponent = f16_from_bits(f16_bits(x * 0x1.714p0));
  float_set(output, variant->outputs[0].bytes, 0, power_of_two32(exponent));
}

LOWERING_VERSION(lowered, sequence, RIGHT)
LOWERING_VERSION(half_exponent, sequence, HALF_EXPONENT)

static const LoweringVariant variants[] = {
    {.name = "f16",
     .inputs = {FLOAT("%x", 2)},
     .outputs = {FLOAT("return", 2)},
     .reference = reference,
     .lowered = lowered,
     .places = 2},
    {0},
};

static const LoweringMistake mistakes[] = {
    {"half-exponent", "the exponent is rounded to a half", "f16", half_exponent},
    {0},
};

const Lowering lowering = {"the exponential of a half from a power of two", variants, mistakes};
