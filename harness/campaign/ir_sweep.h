// The sweep over IR. The programs of each row are dealt out to a few series. One round of a series
// is one run of llc, on a pipeline of its own.
#pragma once

#include "harness/campaign/ir_batch.h"

uint32_t ir_series_count(const Testbed *testbed);
// In programs for each row.
uint64_t ir_round_length(const Testbed *testbed);

// Gives the batch its pipeline, and the programs from `depth` up to `end`, which lie in one round.
void ir_round_fill(IrBatch *batch, uint32_t series, uint64_t depth, uint64_t end);
