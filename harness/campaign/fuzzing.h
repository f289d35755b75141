// The activities of a campaign that need an engine: the two searches and the catalog's models.
#pragma once

#include "harness/campaign/journal.h"
#include "harness/campaign/seeds.h"
#include "harness/campaign/trial.h"

// It lives in the arena until fuzzing_free(), and threads may share it.
typedef struct Fuzzing Fuzzing;

// `seeds` has a list for each testbed. Warns of an engine that is missing.
Fuzzing *fuzzing_new(Arena *arena, Journal *journal, Testbeds testbeds, const Seeds *seeds);
void fuzzing_free(Fuzzing *fuzzing);

// Whether the activity is asked for and its engine is installed.
bool fuzzing_offers(const Fuzzing *fuzzing, Activity activity);

// One spell of the activity. Each takes the next target, or the next catalog entry.
void fuzzing_step(Fuzzing *fuzzing, Activity activity, Solver *solver, double seconds,
                  double deadline);
