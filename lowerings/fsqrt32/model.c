// Correctly rounded f32 square root from an estimate that is within one place.
//
// The product of two neighbouring floats is just below the square of their midpoint, with no float
// in between. So the root is past that midpoint exactly if x exceeds the product, and a fused
// multiply-add gives the sign of the difference. A tiny x is first scaled by 2^32, since the
// estimate flushes denormals and the difference could underflow.
#include "lowerings/hardware.h"
#include "lowerings/lowering.h"

typedef enum { RIGHT, TIE_UPWARD } Mistake;

static void reference(const LoweringVariant *variant, const uint8_t *input, uint8_t *output) {
  float_set(output, variant->outputs[0].bytes, 0, sqrt(float_get(input, 4, 0)));
}

static bool is_past_midpoint(float x, float estimate, float neighbour, Mistake mistake) {
  float residual = fmaf(-neighbour, estimate, x);
  return mistake == TIE_UPWARD ? residual >= 0 : residual > 0;
}

static void sequence(const LoweringVariant *variant, const uint8_t *input, uint8_t *output,
                     Mistake mistake) {
  float x = (float)float_get(input, 4, 0);
  bool tiny = x < 0x1p-96F;
  x *= tiny ? 0x1p32F : 1;
  float root = root32(x);
  float below = f32_from_bits(f32_bits(root) - 1), above = f32_from_bits(f32_bits(root) + 1);
  if (is_past_midpoint(x, root, above, mistake))
    root = above;
  else if (x > 0 && !is_past_midpoint(x, root, below, mistake))
    root = below;
  root *= tiny ? 0x1p-16F : 1;
  float_set(output, variant->outputs[0].bytes, 0, x == 0 || x == INFINITY ? x : root);
}

LOWERING_VERSION(lowered, sequence, RIGHT)
LOWERING_VERSION(tie_upward, sequence, TIE_UPWARD)

// Next to a power of two, the root is all but midway between two floats.
static void aim(const LoweringVariant *variant, uint8_t *input) {
  uint64_t bits = element_get(input, 4, 0);
  element_set(input, variant->inputs[0].bytes, 0, (bits & 0x7f800000) + bits % 8 - 4);
}

static const LoweringVariant variants[] = {
    {.name = "f32",
     .inputs = {FLOAT("$vgpr0", 4)},
     .outputs = {FLOAT("$vgpr0", 4)},
     .reference = reference,
     .lowered = lowered,
     .aim = aim},
    {0},
};

static const LoweringMistake mistakes[] = {
    {"tie-upward", "a residual of zero counts as a root that is too low", "f32", tie_upward},
    {0},
};

const Lowering lowering = {"correctly rounded f32 square root", variants, mistakes};
