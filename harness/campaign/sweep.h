// The sweep: for each target and opcode, a series of one-instruction programs, all advanced evenly.
// IR has a sweep of its own, whose series ir_sweep.h describes.
//
// What a series does depends on nothing but its own past, and a series belongs to one shard. So any
// number of shards, threads and restarts check the same programs as one run to the same depth.
#pragma once

#include "harness/campaign/journal.h"
#include "harness/campaign/trial.h"

typedef struct Sweep Sweep;

// Goes on from where the folder's sweep stands. It lives in the arena, and threads may share it.
Sweep *sweep_new(Arena *arena, Journal *journal, Testbeds testbeds, bool of_ir);

// Runs one batch. Returns false if there is none that another thread is not running.
bool sweep_step(Sweep *sweep, Solver *solver, double deadline);

// The depth of the series that is furthest behind; UINT64_MAX if the shard has no series.
uint64_t sweep_depth(Sweep *sweep);
