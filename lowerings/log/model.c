// The natural logarithm of a half within 2 ULP, from the hardware's binary logarithm.
//
// That instruction flushes a denormal single, but every half is a normal one. A product keeps the
// relative error of its factor, so the result is accurate close to 1 too.
#include "lowerings/hardware.h"
#include "lowerings/lowering.h"

typedef enum { RIGHT, MAGNITUDE } Mistake;

static void reference(const LoweringVariant *variant, const uint8_t *input, uint8_t *output) {
  float_set(output, variant->outputs[0].bytes, 0, log(float_get(input, 2, 0)));
}

static void sequence(const LoweringVariant *variant, const uint8_t *input, uint8_t *output,
                     Mistake mistake) {
  float x = (float)float_get(input, 2, 0);
  float binary = logarithm32(mistake == MAGNITUDE ? fabsf(x) : x);
  float_set(output, variant->outputs[0].bytes, 0, binary * 0x1.62e43p-1F);
}

LOWERING_VERSION(lowered, sequence, RIGHT)
LOWERING_VERSION(magnitude, sequence, MAGNITUDE)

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
    {"magnitude", "a negative operand gives a number", "f16", magnitude},
    {0},
};

const Lowering lowering = {"the logarithm of a half from a binary logarithm", variants, mistakes};
