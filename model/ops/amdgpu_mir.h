// What AMDGPU's intrinsics mean in MIR, where a function's YAML says which registers the hardware
// or the caller has loaded for it, and a wave is seen as wave.h describes.
#pragma once

#include "model/ops/amdgpu_lanes.h"
#include "model/ops/amdgpu_values.h"

// amdgpu_inputs.c
// 6 for tahiti, 9 for gfx90a and 12 for gfx1200. llc's default chip counts as 6.
uint32_t chip_generation(const Machine *m);
// Whether the chip gives each half of a d16 access a word of its own.
bool chip_unpacks_halves(const Machine *m);
void preloaded_in_mir(Step *s, Launch which);
void segment_pointer_in_mir(Step *s);
// The upper half of the flat addresses of LDS or of private memory.
Element aperture_of(Step *s, uint32_t address_space);

// amdgpu_state.c. The part of a symbol's address that the operand's flags name.
Term symbol_half(Step *s, uint32_t index);

// amdgpu_permute.c
void read_lane_in_wave(Step *s);
void write_lane_in_wave(Step *s);
// The lane that a DPP control reads from, and in `*is_valid` whether there is one. 0 for a control
// that is not known.
Term dpp_source(Graph *g, Term lane, uint64_t control, Term *is_valid);
