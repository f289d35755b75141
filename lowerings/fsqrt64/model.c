// Correctly rounded f64 square root from a reciprocal root.
//
// One Goldschmidt step refines the root together with the slope 1 / (2 * root), and a Newton step
// brings the root within one place. The signs of two residuals settle the last bit, as in fsqrt32.
// A tiny x is first scaled by 2^256 so that no residual can underflow; its root is then 2^128 too
// large. Zeros and infinity, where the steps give NaN, are their own roots.
//
// llc 22 ends with a second Newton step. From an estimate that is as far off as AMD's manual
// allows, the slope has 45 right bits, and roots that are all but midway between two floats need
// more.
#include "lowerings/hardware.h"
#include "lowerings/integers.h"

typedef enum { RIGHT, FULL_UNSCALE, NO_SPECIALS } Mistake;

static void reference(const LoweringVariant *variant, const uint8_t *input, uint8_t *output) {
  float_set(output, variant->outputs[0].bytes, 0, sqrt(float_get(input, 8, 0)));
}

static void sequence(const LoweringVariant *variant, const uint8_t *input, uint8_t *output,
                     Mistake mistake) {
  bool tiny = float_get(input, 8, 0) < 0x1p-767;
  double x = ldexp(float_get(input, 8, 0), tiny ? 256 : 0);
  double estimate = reciprocal_root64(x);
  double slope = estimate * 0.5, root = x * estimate;
  double error = fma(-slope, root, 0.5);
  root = fma(root, error, root);
  slope = fma(slope, error, slope);
  root = fma(fma(-root, root, x), slope, root);
  double below = f64_from_bits(f64_bits(root) - 1), above = f64_from_bits(f64_bits(root) + 1);
  root = fma(-above, root, x) > 0 ? above : fma(-below, root, x) <= 0 ? below : root;
  if (tiny)
    root = ldexp(root, mistake == FULL_UNSCALE ? -256 : -128);
  bool is_own_root = (x == 0 || x == INFINITY) && mistake != NO_SPECIALS;
  float_set(output, variant->outputs[0].bytes, 0, is_own_root ? x : root);
}

LOWERING_VERSION(lowered, sequence, RIGHT)
LOWERING_VERSION(full_unscale, sequence, FULL_UNSCALE)
LOWERING_VERSION(no_specials, sequence, NO_SPECIALS)

// Makes the root all but midway between two floats. An odd m of 54 bits is such a midpoint, and
// m^2 is all but a float if it is small modulo 2^54. Newton's method finds roots modulo 2^54 too.
static void aim(const LoweringVariant *variant, uint8_t *input) {
  uint64_t dice = mix(element_get(input, 8, 0), 0);
  uint64_t small = 8 * (uint64_t)((int64_t)(int32_t)dice >> (8 + (dice >> 32 & 0xff) % 24)) + 1;
  uint64_t inverse_root = 1;
  for (int i = 0; i < 6; i++)
    inverse_root *= (3 - small * inverse_root * inverse_root) / 2;
  uint64_t top = UINT64_C(1) << 53;
  uint64_t m = ((dice & 1 ? small : 0 - small) * inverse_root) % top + top;
  int exponent = 2 * ((int)(dice >> 40) % 1049) - 1180;
  float_set(input, variant->inputs[0].bytes, 0, ldexp((double)((__uint128_t)m * m), exponent));
}

static const LoweringVariant variants[] = {
    {.name = "f64",
     .inputs = {FLOAT("$vgpr0_vgpr1", 8)},
     .outputs = {FLOAT("$vgpr0_vgpr1", 8)},
     .reference = reference,
     .lowered = lowered,
     .aim = aim},
    {0},
};

static const LoweringMistake mistakes[] = {
    {"full-unscale", "the root is scaled back as far as the operand was scaled", "f64",
     full_unscale},
    {"no-specials", "zeros and infinity go through the steps", "f64", no_specials},
    {0},
};

const Lowering lowering = {"correctly rounded f64 square root", variants, mistakes};
