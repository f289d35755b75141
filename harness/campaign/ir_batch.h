// Takes many programs of IR through one pipeline of llc, down to assembly, and gives each its
// verdict. Results live in the arena.
#pragma once

#include "harness/campaign/journal.h"
#include "harness/campaign/testbed.h"
#include "harness/cases/case.h"

typedef struct {
  Sketch sketch;
  const char *opcode, *type; // under which it is counted
  Case item;                 // as in a Stage
} Specimen;
typedef LIST(Specimen) Specimens;

typedef struct {
  Arena *arena;
  const Testbed *testbed;
  Solver *solver;
  Pipeline pipeline;
  double deadline;
  Specimens specimens;
  bool finished; // before the deadline
} IrBatch;

// Leaves out a program that is not valid, and mostly one that is expected to fail. Without an
// `opcode`, it counts under its last line. Returns whether it was added.
bool ir_batch_add(IrBatch *batch, Generator *g, Specimen specimen);
// Keeps the programs that were checked by the deadline. One that fails is replaced by the least
// part of it that fails alike. Returns NULL, or why llc could not be run.
const char *ir_batch_run(IrBatch *batch);
// Needs journal_begin(), and a batch that has run without an error.
void ir_batch_store(const IrBatch *batch, Journal *journal, const char *origin);

// A test file with a RUN line, of one program or of a module.
const char *ir_test_file(Arena *arena, const char *flags, const char *module);
// The module whose functions f.0, f.1 and so on are these programs.
const char *ir_module(Arena *arena, Sketches sketches);
// The cases of a test file, compiled and not yet checked. The deadline is 0 for none.
Cases ir_cases(Arena *arena, const CampaignOptions *options, const Compiler *compiler,
               const char *file, double deadline);
// NULL, or why its compiler does not work.
const char *ir_compiler_error(const Case *item);
// As trial_weigh().
const char *ir_weigh(Arena *arena, const CampaignOptions *options, Solver *solver, const char *file,
                     Case *item);
