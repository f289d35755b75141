// AMDGPU's intrinsics that read across lanes, as they are beside machine code. amdgpu_wave.c has
// their rows.
#pragma once

#include "model/ops/ops.h"

void read_first_of_lanes(Step *s);
void ballot_of_lanes(Step *s);
