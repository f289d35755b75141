// What AArch64's intrinsics share with its instructions, where an emulator checks it. The meanings
// follow the pseudocode in the Arm Architecture Reference Manual, J1.3.
#pragma once

#include "model/ops/ops.h"

#define NEON(name) "llvm.aarch64.neon." name

// Between a float and an integer with `fraction` bits after the point. The first saturates.
Term neon_to_fixed(Graph *g, Term x, Rounding rounding, bool is_signed, uint32_t fraction,
                   uint32_t width);
Term neon_from_fixed(Graph *g, Term x, bool is_signed, uint32_t fraction, uint32_t width);
// An integral float that fits a signed integer of `bits`, or else the least such.
Term neon_round_to_fit(Graph *g, Term x, Rounding rounding, uint32_t bits);
Term neon_is_zero_times_infinity(Graph *g, Term x, Term y);
// Whether a complex number's rotation by quarter turns negates what lands in this lane.
static inline bool neon_rotation_negates(uint32_t turns, uint32_t lane) {
  return lane % 2 ? turns >= 2 : turns == 1 || turns == 2;
}
Element neon_look_up(Graph *g, Value table, Element index, Element otherwise);
