// Operands that lie on the boundaries of integers and floats of each width.
#include "tests/oracle/isa/driver/parts.h"

#include <assert.h>

uint64_t dice_roll(Dice *dice) {
  uint64_t x = dice->state += UINT64_C(0x9e3779b97f4a7c15);
  x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
  return x ^ x >> 31;
}

static uint64_t pick_integer(Dice *dice, uint32_t width) {
  assert(width);
  uint64_t near = (uint64_t)dice_below(dice, 3) - 1, bits = dice_roll(dice);
  switch (dice_below(dice, 8)) {
  case 0: return near;
  case 1: return (UINT64_C(1) << (width - 1)) + near;
  case 2: return (UINT64_C(1) << dice_below(dice, width)) + near;
  case 3: return -(UINT64_C(1) << dice_below(dice, width)) + near;
  case 4: return bits % (2 * width + 2);
  case 5: return -(bits % (width + 2));
  case 6: return bits >> dice_below(dice, 64);
  default: return bits;
  }
}

static uint64_t pick_float(Dice *dice, uint32_t width) {
  uint32_t fraction_bits = width == 64 ? 52 : width == 32 ? 23 : dice_below(dice, 4) ? 10 : 7;
  uint64_t top = (UINT64_C(1) << (width - 1 - fraction_bits)) - 1, bias = top / 2;
  uint64_t all = (UINT64_C(1) << fraction_bits) - 1, bits = dice_roll(dice) & all;
  uint32_t cut = dice_below(dice, fraction_bits);
  const uint64_t fractions[] = {
      0, 0, 1, all, all / 2 + 1, bits, bits, bits >> cut << cut, bits & ~(all >> 3)};
  const uint64_t exponents[] = {0,
                                top,
                                top - 1 - dice_below(dice, 2),
                                1 + dice_below(dice, 2),
                                bias - 2 + dice_below(dice, 6),
                                bias - 2 + dice_below(dice, 6),
                                bias + (8U << dice_below(dice, 4)) - dice_below(dice, 3),
                                bias - 30 + dice_below(dice, 70)};
  uint64_t exponent = exponents[dice_below(dice, COUNT_OF(exponents))] & top;
  uint64_t fraction = fractions[dice_below(dice, COUNT_OF(fractions))];
  return (uint64_t)dice_below(dice, 2) << (width - 1) | exponent << fraction_bits | fraction;
}

void pick_value(Dice *dice, uint8_t *bytes, uint32_t width) {
  uint32_t size = (width + 7) / 8, lane = 8U >> dice_below(dice, 7) / 2;
  while (lane > size)
    lane /= 2;
  bool floats = lane > 1 && dice_below(dice, 2), is_alone = !dice_below(dice, 4);
  for (uint32_t at = 0; at < size; at += lane) {
    uint64_t value = (floats ? pick_float : pick_integer)(dice, 8 * lane);
    if (is_alone && at)
      value = bytes[at - 1] >> 7 ? UINT64_MAX : 0;
    for (uint32_t i = 0; i < lane && at + i < size; i++)
      bytes[at + i] = (uint8_t)(value >> 8 * i);
  }
  if (width % 8)
    bytes[size - 1] = (uint8_t)dice_below(dice, 1U << width % 8);
}
