// Coverage-guided search for programs of several instructions, on one target.
//
// Starting llc costs as much as a hundred functions, so an engine's input is a MIR file of many
// programs, and a mutation breeds a new such file. Programs that make llc emit something new also
// go, one to a file, into the folder's corpus, from which each spell of fuzzing starts.
#pragma once

#include "harness/campaign/journal.h"
#include "harness/campaign/trial.h"
#include "harness/fuzz/engine.h"

typedef struct Search Search;

// `seeds` are documents, as a Trial has them. The search lives in the arena, and threads may share
// it.
Search *search_new(Arena *arena, Journal *journal, const Testbed *testbed, Strings seeds);

// One spell of an engine, on a target from bridge_build(): `seconds` of fuzzing once the corpus has
// run, cut short at the deadline. Returns NULL, or why it could not run.
const char *search_step(Arena *arena, Search *search, Solver *solver, const FuzzTarget *target,
                        uint64_t seed, double seconds, double deadline);
