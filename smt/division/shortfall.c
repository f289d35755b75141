// Let t = y / 2^k, and e = 1 - z t be the relative error of z. A Newton step adds floor(z e), which
// leaves an error of at least e^2, and at most e and e^2 + t. The high half of x z is then short of
// x / y by x e / y, before it is rounded down.
#include "smt/division/shortfall.h"

#include "smt/division/estimate.h"

#include <math.h>
#include <stdint.h>

enum { PRECISION = 24 };

// The greatest ratio of the scaled reciprocal to 2^k / y.
static double highest_ratio(Inverse inverse, unsigned roundings) {
  double ratio = ldexp(inverse.factor, -(int)inverse.bits) * (1 + UNIT) * (1 + UNIT);
  return ratio / pow(1 - UNIT, roundings) + SLACK;
}

// A step toward zero takes off at most 2^-23.
static double lowest_ratio(Inverse inverse) {
  double ratio =
      ldexp(inverse.factor, -(int)inverse.bits) * (1 - UNIT) * (1 - UNIT) * (1 - 0x1p-23);
  return ratio / pow(1 + UNIT, inverse.roundings) - SLACK;
}

// Past 2^24 a 32-bit inverse has few values, and never rises with y. So it is enough to try each at
// the least y for which it would be too much.
static bool large_divisors_start_below(Inverse inverse) {
  for (uint64_t z = 2; z <= UINT64_C(1) << (32 - PRECISION); z++) {
    uint64_t y = (UINT64_C(1) << 32) / z + 1;
    if ((float)inverse.factor * (1 / (float)y) >= (float)z)
      return false;
  }
  return true;
}

bool starts_below(Inverse inverse) {
  if (!(lowest_ratio(inverse) > 0.5))
    return false;
  return highest_ratio(inverse, inverse.roundings) < 1 ||
         (inverse.bits == 32 && inverse.is_one_conversion && highest_ratio(inverse, 0) < 1 &&
          large_divisors_start_below(inverse));
}

unsigned shortfall(Inverse inverse, unsigned dividend_bits) {
  const double STRIDE = 1.125, MARGIN = 1 + 0x1p-30; // which covers the roundings below
  double worst = 0, low = ldexp(1, -(int)inverse.bits), first = 1 - lowest_ratio(inverse);
  while (low < 1) {
    double high = low * STRIDE, error = fmin(1, first + high);
    for (unsigned step = 0; step < inverse.steps; step++)
      error = fmin(error, error * error + high);
    worst = fmax(worst, error / low);
    low = high;
  }
  double most = ceil(ldexp(worst * MARGIN, (int)dividend_bits - (int)inverse.bits));
  return most <= MAX_SHORTFALL ? (unsigned)most : 0;
}
