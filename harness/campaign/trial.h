// Takes a batch of programs through a target's passes, with one llc run for each pass, and checks
// what came out. One program and one pass make a case. Results live in the arena.
#pragma once

#include "harness/campaign/folder.h"
#include "harness/campaign/generate/draft.h"
#include "harness/campaign/testbed.h"
#include "harness/cases/case.h"

enum { BATCH_FUNCTIONS = 1000 };

typedef struct {
  bool wanted;          // set by the caller
  bool checked;         // `item` has its verdict
  const char *document; // the function that the pass was given, without its name
  Case item;            // has no counterexample; `after` is NULL unless there was any output
} Stage;

typedef struct Trial {
  Draft draft;
  const char *document;
  const char *opcode, *type; // of the last line that is under test
  Stage stages[MAX_PASSES];  // as the platform numbers its passes
  bool finished;             // before the deadline
} Trial;
typedef LIST(Trial) Trials;

// With every pass of the testbed wanted. The draft must have a line.
Trial trial_new(Generator *g, const Testbed *testbed, Draft draft);
// The opcodes under test, sorted and joined by spaces.
const char *trial_opcodes(Arena *arena, const Trial *trial);
// Whether the program is always undefined, or allows any result.
bool trial_is_vacuous(const Testbed *testbed, Solver *solver, const Trial *trial);

// Finishes the trials in order, until the deadline. Returns NULL, or why llc could not be run.
const char *trials_run(Arena *arena, const Testbed *testbed, Solver *solver, Trials trials,
                       double deadline);

// Checks a case that the compiler did not settle, and keeps only the verdict, kind and reason.
void trial_check(Arena *arena, Solver *solver, Case *item);

// With --base-llc, excuses a failure if the base compiler does not get `text`, a module of that one
// function, right either. Returns NULL, or why that compiler could not be run.
const char *trial_weigh(Arena *arena, const Testbed *testbed, Solver *solver, const char *pass,
                        const char *text, Case *item);

// The last part of that: `base` is what the base compiler made, not yet checked.
void trial_compare_with_base(Arena *arena, Solver *solver, Case *item, Case *base);

// What the case cost beyond its share of a batch, in units of starting llc again.
uint32_t case_cost(const Case *item);
// True always at no risk, half of the time at 1, and ever more rarely above.
static inline bool trial_takes_risk(Generator *g, double risk) {
  return pick(g, 1 << 20) * (1 + risk * risk) < 1 << 20;
}
