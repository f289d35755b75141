// Makes the input on which a C model fails as plain as it can be.
#pragma once

#include "lowerings/lowering.h"

typedef struct {
  uint8_t input[LOWERING_MAX_BYTES], expected[LOWERING_MAX_BYTES], actual[LOWERING_MAX_BYTES];
} ModelTrial;

// Clears each run of bytes, and then each bit, that the mismatch does not need. `on_each`, which
// may be NULL, sees each input that differs. Returns false if the first does not.
static inline bool simplify_mismatch(const LoweringVariant *variant, LoweringFunction *lowered,
                                     ModelTrial *best,
                                     void (*on_each)(const LoweringVariant *, const ModelTrial *)) {
  if (!lowering_differs(variant, lowered, best->input, best->expected, best->actual))
    return false;
  if (on_each)
    on_each(variant, best);
  size_t size = lowering_size(variant->inputs);
  for (size_t bits = 64; bits; bits /= 2)
    for (size_t low = 0; low < size * 8; low += bits) {
      ModelTrial trial = *best;
      for (size_t bit = low; bit < low + bits && bit < size * 8; bit++)
        trial.input[bit / 8] &= ~(1U << bit % 8);
      if (!memcmp(trial.input, best->input, size) ||
          !lowering_differs(variant, lowered, trial.input, trial.expected, trial.actual))
        continue;
      *best = trial;
      if (on_each)
        on_each(variant, best);
    }
  return true;
}
