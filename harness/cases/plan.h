// A request as a list of batches. A batch is the cases that are read or compiled together, such as
// the functions of one file under one RUN line. Planning is quick; loading a batch is the work.
#pragma once

#include "harness/cases/case.h"
#include "harness/cases/recipe.h"
#include "harness/cases/steps.h"
#include "harness/catalog/catalog.h"
#include "harness/run/flags.h"

typedef enum {
  BATCH_SETTLED,   // `common` is its one case
  BATCH_COMPILE,   // `input`, and what the compiler makes of it
  BATCH_CHECKS,    // `input` and its CHECK lines
  BATCH_TWO_FILES, // `input` and `after`
  BATCH_PAIR,      // @src and @tgt in `input`
  BATCH_SINGLE,    // the functions of `input` alone
} BatchKind;

typedef struct Batch {
  BatchKind kind;
  Case common; // what its cases share
  SourceFile input, after;
  InputSteps steps;  // from `input` to what is read
  const char *only;  // the one function wanted, or NULL
  TargetName target; // as the RUN line says
  Recipe recipe;
  Strings flags;        // of the RUN line, or all that the RUN lines share
  bool expects_failure; // the RUN line starts with `not`
  bool expects_gaps;    // it tells GlobalISel to go on where it gives up
  bool takes_some;      // `after` need not have every function of `input`
  Strings prefixes;
  const CatalogEntry *entry;
  const struct Batch *base; // the same for the base compiler, or NULL
} Batch;
typedef LIST(Batch) Batches;

// The batches live in the arena, which must outlast their cases.
Batches plan_request(Arena *arena, const Request *request);

// The same for one file, whose text is at hand, in place of the operands.
Batches plan_source(Arena *arena, const Request *request, SourceFile input);

// The batch's cases, in the arena. Threads may load batches at once.
Cases batch_load(Arena *arena, const Request *request, const Batch *batch);
// Those of all the batches, of which there is at least one.
Cases batches_load(Arena *arena, const Request *request, Batches batches);

// The error that stands in for a request that gave no case at all.
Case case_nothing_found(Arena *arena, const Request *request);
