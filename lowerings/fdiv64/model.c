// Correctly rounded f64 division from a reciprocal.
//
// The plan is that of fdiv32: scale, refine, take an exact residual, and let div.fmas add the last
// correction and undo the scaling in one rounding. The hardware's f64 reciprocal has only about
// half the bits, so it is refined twice. A Newton step approaches 1 / d from below, and 1 / d may
// be barely past a midpoint. The small bias, which llc 22 leaves out, carries the second step past
// it.
//
// llc 22 corrects the quotient only in div.fmas. When n / d is exactly midway between two denormals
// and n * reciprocal is one unit off, that sum falls just beside the tie and may round to the odd
// neighbour. The first correction here, which llc makes for f32, gives div.fmas the exact quotient.
#include "lowerings/float_division.h"

typedef enum { RIGHT, UNCORRECTED } Mistake;

static void sequence(const LoweringVariant *variant, const uint8_t *input, uint8_t *output,
                     Mistake mistake) {
  double a = float_get(input, 8, 0), b = float_get(input, 8, 1);
  Scaled scaled = div_scale(&format64, a, b);
  double n = scaled.numerator, d = scaled.denominator;
  double reciprocal = reciprocal64(d);
  reciprocal = fma(reciprocal, fma(-d, reciprocal, 1), reciprocal);
  reciprocal = fma(reciprocal, fma(-d, reciprocal, 1) + 0x1p-87, reciprocal);
  double quotient = n * reciprocal;
  if (mistake != UNCORRECTED)
    quotient = fma(fma(-d, quotient, n), reciprocal, quotient);
  double residual = mistake == UNCORRECTED ? 0 : fma(-d, quotient, n);
  double last = div_fmas(&format64, residual, reciprocal, quotient, scaled.flag);
  float_set(output, variant->outputs[0].bytes, 0, div_fixup(&format64, last, b, a));
}

LOWERING_VERSION(lowered, sequence, RIGHT)
LOWERING_VERSION(uncorrected, sequence, UNCORRECTED)

static const LoweringVariant variants[] = {
    {.name = "f64",
     .inputs = {FLOAT("$vgpr0_vgpr1", 8), FLOAT("$vgpr2_vgpr3", 8)},
     .outputs = {FLOAT("$vgpr0_vgpr1", 8)},
     .reference = divide_exactly,
     .lowered = lowered,
     .aim = aim_quotient},
    {0},
};

static const LoweringMistake mistakes[] = {
    {"uncorrected", "the product with the reciprocal is taken as the quotient", "f64", uncorrected},
    {0},
};

const Lowering lowering = {"correctly rounded f64 division from a reciprocal", variants, mistakes};
