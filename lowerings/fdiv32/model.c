// Correctly rounded f32 division from a reciprocal.
//
// div.scale moves the operands to where no step overflows or underflows. There a fused multiply-add
// gives the residual n - d * q exactly. Once q is within one unit and the reciprocal is correctly
// rounded, q + residual * reciprocal rounds as n / d does. div.fmas takes that last step and undoes
// the scaling in one rounding, and div.fixup supplies zeros, infinities and NaNs.
//
// A Newton step approaches 1 / d from below. If d's significand is all ones, 1 / d is barely past a
// midpoint, and the step reaches it only from an estimate that is already correctly rounded. AMD's
// manuals promise that one step is enough.
#include "lowerings/float_division.h"

typedef enum { RIGHT, LOST_FLAG, NO_SCALING } Mistake;

static void sequence(const LoweringVariant *variant, const uint8_t *input, uint8_t *output,
                     Mistake mistake) {
  double a = float_get(input, 4, 0), b = float_get(input, 4, 1);
  Scaled scaled = mistake == NO_SCALING ? (Scaled){a, b, false} : div_scale(&format32, a, b);
  float n = (float)scaled.numerator, d = (float)scaled.denominator;
  float reciprocal = reciprocal32(d);
  reciprocal = fmaf(fmaf(-d, reciprocal, 1), reciprocal, reciprocal);
  float quotient = n * reciprocal;
  quotient = fmaf(fmaf(-d, quotient, n), reciprocal, quotient);
  double last = div_fmas(&format32, fmaf(-d, quotient, n), reciprocal, quotient,
                         scaled.flag && mistake != LOST_FLAG);
  float_set(output, variant->outputs[0].bytes, 0, div_fixup(&format32, last, b, a));
}

LOWERING_VERSION(lowered, sequence, RIGHT)
LOWERING_VERSION(lost_flag, sequence, LOST_FLAG)
LOWERING_VERSION(no_scaling, sequence, NO_SCALING)

static const LoweringVariant variants[] = {
    {.name = "f32",
     .inputs = {FLOAT("$vgpr0", 4), FLOAT("$vgpr1", 4)},
     .outputs = {FLOAT("$vgpr0", 4)},
     .reference = divide_exactly,
     .lowered = lowered,
     .aim = aim_quotient},
    {0},
};

static const LoweringMistake mistakes[] = {
    {"lost-flag", "the scaling is never undone", "f32", lost_flag},
    {"no-scaling", "the operands are used as they come", "f32", no_scaling},
    {0},
};

const Lowering lowering = {"correctly rounded f32 division from a reciprocal", variants, mistakes};
