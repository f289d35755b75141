// One target of a campaign, and what the compiler under test offers for it. Releases of LLVM differ
// in their opcodes, flags and passes, so the compiler is asked. Results live in the arena.
#pragma once

#include "harness/campaign/ir/pipeline.h"
#include "harness/campaign/ir/sketch.h"
#include "harness/campaign/options.h"
#include "harness/check/check.h"
#include "harness/run/compile.h"
#include "harness/run/flags.h"

typedef struct Testbed {
  const CampaignOptions *options;
  const char *name; // TRIPLE[:CPU[:FEATURES]]
  TargetName target;
  Vocabulary vocabulary;   // of generic MIR; it has no operations if none is to be generated
  bool checks[MAX_PASSES]; // which of the platform's passes are there, and asked for
  Repertoire repertoire;   // of IR; likewise it may have no rows
  bool is_instrumented;    // the compiler reports its own coverage
  // The sweeps and the searches feed these. The campaign sets and owns them.
  struct Suspects *suspects;
  struct IrSuspects *ir_suspects;
} Testbed;
typedef LIST(Testbed) Testbeds;

// Returns NULL, or why a campaign cannot run on this target.
const char *testbed_prepare(Arena *arena, const CampaignOptions *options, const char *name,
                            Testbed *testbed);

// These need only `options` and `target` of the testbed. A deadline of 0 is none.
CheckOptions testbed_check_options(const Testbed *testbed);
CompiledFunctions testbed_compile(Arena *arena, const Testbed *testbed, const char *pass,
                                  const char *text, double deadline);
// A test file of one function, with a RUN line. `document` is what follows the function's name.
const char *testbed_file(Arena *arena, const Testbed *testbed, const char *pass,
                         const char *document);

// A hash of the compiler's program and of the LLVM libraries that it loads.
const char *compiler_identity(Arena *arena, const Compiler *compiler);
