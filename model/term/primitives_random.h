// Seeded values: random bits, values at the boundaries where lowerings go wrong, and the hash that
// stands for a free function. Like primitives.h, this text is also part of generated C.
#pragma once

#include "model/term/primitives.h"

// SplitMix64.
PRIMITIVE uint64_t random_next(uint64_t *state) {
  uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
  z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
  return z ^ z >> 31;
}

PRIMITIVE uint32_t random_below(uint64_t *state, uint32_t limit) {
  return (uint32_t)((random_next(state) >> 32) * limit >> 32);
}

// -1, 0 or 1, and 0 half of the time.
PRIMITIVE uint64_t random_nudge(uint64_t *state) {
  uint64_t bits = random_next(state);
  return (bits & 1) - (bits >> 1 & 1);
}

// The generators take widths of 1 to 64.
static inline uint64_t boundary_integer(uint64_t *state, uint32_t width) {
  uint64_t ones = word64_ones(width), noise = random_next(state), nudge = random_nudge(state);
  uint32_t bit = random_below(state, width), other = random_below(state, width);
  uint64_t power = UINT64_C(1) << bit, value;
  switch (random_below(state, 14)) {
  case 0: value = nudge; break;
  case 1: value = ones - (nudge & 3); break;
  case 2: value = (ones >> 1) + (noise & 1) + nudge; break;
  case 3: value = noise % 17 - 8; break;
  case 4: value = power + nudge; break;
  case 5: value = -power + nudge; break;
  case 6: value = (UINT64_C(1) << (bit & ~7U)) - (noise & 1) + nudge; break;
  case 7: value = (ones >> other) << bit; break;
  case 8: value = (power | UINT64_C(1) << other) + nudge; break;
  case 9: value = (noise & ones) >> bit; break;
  case 10: value = -((noise & ones) >> bit); break;
  case 11: value = (noise << bit) + nudge; break;
  // A tie for a conversion that keeps the bits above `other`.
  case 12: value = ((((noise & ones) >> bit >> other) | 1) << other) + nudge; break;
  default: value = noise; break;
  }
  return value & ones;
}

// A shift amount or bit index: small, or near a common width.
static inline uint64_t boundary_amount(uint64_t *state, uint32_t width) {
  uint32_t limit = 8U << random_below(state, 5);
  uint64_t value =
      random_below(state, 4) ? random_below(state, limit) : limit + random_nudge(state);
  return value & word64_ones(width);
}

// A float of 16, 32 or 64 bits, or the high half of one of 128.
static inline uint64_t boundary_float(uint64_t *state, uint32_t width) {
  // Where integer types and the precision or range of narrower floats end.
  static const int16_t edges[] = {0,  0,  -1, 7,  8,   10,  11,  15, 16,  23,  24,   31,   32,
                                  52, 53, 63, 64, -14, -24, -25, 96, 127, 128, -126, -149, -150};
  uint32_t stored = width == 128 ? 64 : width;
  uint32_t places = float_fraction_width(width) % 64; // in the stored bits
  int64_t top = (int64_t)word64_ones(stored - 1 - places), bias = top / 2, exponent;
  if (!random_below(state, 6)) { // a zero, an infinity, or a quiet or signalling NaN
    uint64_t infinity = (uint64_t)top << places, sign = random_next(state) >> 63 << (stored - 1);
    uint64_t specials[] = {0, infinity, infinity | UINT64_C(1) << (places - 1), infinity | 1};
    return sign | specials[random_below(state, 4)];
  }
  switch (random_below(state, 8)) {
  case 0: exponent = random_below(state, 2) ? 0 : top; break;
  case 1:
    exponent = random_below(state, 2) ? random_below(state, 3) : top - random_below(state, 3);
    break;
  case 2:
  case 3:
    exponent =
        bias + edges[random_below(state, sizeof edges / sizeof *edges)] - !random_below(state, 4);
    break;
  case 4: exponent = bias - 2 + random_below(state, 6); break;
  case 5:
  case 6: exponent = bias - 2 + random_below(state, width == 16 ? 18 : 68); break;
  default: exponent = random_below(state, top + 1); break;
  }
  exponent = exponent < 0 ? 0 : exponent > top ? top : exponent;
  uint64_t noise = random_next(state), fraction;
  int64_t half = (int64_t)places - 1 - (exponent - bias); // the bit that is worth 0.5
  switch (random_below(state, 8)) {
  case 0:
  case 1: fraction = 0; break;
  case 2: fraction = random_below(state, 2) ? ~UINT64_C(0) : 1; break;
  case 3: fraction = noise << (places - 2); break;
  case 4:
    fraction = ((noise | 1) << (half >= 0 && half < places ? half : 0)) + random_nudge(state);
    break;
  case 5:
  case 6: fraction = boundary_integer(state, places); break;
  default: fraction = noise; break;
  }
  return noise >> 63 << (stored - 1) | (uint64_t)exponent << places |
         (fraction & word64_ones(places));
}

// An integer, a float or a packed vector of either. `float_odds` of 8 values are floats.
static inline uint64_t boundary_value(uint64_t *state, uint32_t width, uint32_t float_odds) {
  uint32_t element = width;
  while (element % 16 == 0 && !random_below(state, 4))
    element /= 2;
  bool is_float =
      (element == 16 || element == 32 || element == 64) && random_below(state, 8) < float_odds;
  uint64_t value = 0;
  for (uint32_t low = 0; low < width; low += element)
    value |= (is_float ? boundary_float(state, element) : boundary_integer(state, element)) << low;
  return value;
}

// The value of free function number `function` under a witness's seed. An odd seed gives uniform
// bits and an even one boundary values. A function that gives bytes is taken for a memory, so each
// aligned group of eight makes up one such value.
static inline void free_function_value(uint64_t *out, uint32_t width, uint64_t seed,
                                       uint32_t function, const uint64_t *argument,
                                       uint32_t argument_width) {
  uint64_t byte = width == 8 ? argument[0] % 8 : 0, state = seed;
  state = random_next(&state) + function;
  for (uint32_t i = 0; i < limbs_for(argument_width); i++)
    state = random_next(&state) ^ (argument[i] - (i ? 0 : byte));
  state = random_next(&state);
  for (uint32_t i = 0; i < limbs_for(width); i++) {
    uint32_t part = width < 64 && width != 8 ? width : 64;
    out[i] = !seed ? 0 : seed % 2 ? random_next(&state) : boundary_value(&state, part, 3);
  }
  out[0] >>= byte * 8;
  limbs_trim(out, width);
}
