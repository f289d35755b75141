// AMDGPU's intrinsics that read across lanes, as they are beside machine code. amdgpu_wave.c and
// amdgpu_permute.c have their rows.
#pragma once

#include "model/ops/ops.h"

void read_first_of_lanes(Step *s);
void ballot_of_lanes(Step *s);
void move_lanes_by_dpp(Step *s);
void move_lanes_in_rows(Step *s);
