// How the two sides of a case are run: as one lane or a wave, and with loops unrolled or proved.
#pragma once

#include "harness/check/check.h"
#include "smt/loops/induction.h"

// How often a loop is unrolled: usually, and when the inputs are known.
enum { TRIPS = 4, PINNED_TRIPS = 300 };

typedef struct {
  uint32_t trips;
  bool only_trips;      // stop there even if further trips are certain
  bool samples;         // only values are wanted, with every choice zero
  bool likens_poison;   // see memory_liken_poison()
  uint32_t wave_width;  // 0 for a single lane
  uint32_t few_lanes;   // if not 0, no more lanes are active
  Pins pins;            // the inputs that are fixed
  Induction *induction; // if set, no loop is unrolled
  struct Guide *guide;  // for machine code: what earlier runs found; may be NULL
  Solver *solver;       // for machine code: this and the next two are as in CodePlan
  double deadline;
  bool cuts_loops;
} Plan;

// Unrolls loops, and has a wave if a function needs one. `after` may be NULL.
Plan plan_usual(const Function *before, const Function *after, const CheckOptions *options);
// The plan with one more pin.
Plan plan_pinned(Arena *arena, Plan plan, const char *input, Bits value);
// The same, for the exec mask.
Plan plan_with_lanes(Arena *arena, Plan plan, uint64_t exec);

void plan_run(const Plan *plan, Machine *m);
