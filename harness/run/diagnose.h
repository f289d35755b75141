// Reads what a compiler printed when it failed. Results live in the arena.
#pragma once

#include "harness/run/compile.h"
#include "harness/run/process.h"

typedef struct {
  Compiled outcome; // `name` is the function that the log blames, or NULL
  uint32_t line;    // of the input, if the log blames a line
} Diagnosis;

// For a run that did not succeed. `path` takes the place of <stdin> in the message.
Diagnosis diagnose_failure(Arena *arena, ProcessResult result, const char *path);

// The remark with which GlobalISel gave up on a function, or NULL.
const char *diagnose_remark(Arena *arena, const char *log, const char *function);

// The warning that the processor, or one of these features, was ignored; or NULL. `features` may be
// NULL.
const char *diagnose_ignored_target(Arena *arena, const char *log, const char *features);

// Whether the compiler was ended by a signal that no fault of its own raises.
bool diagnose_killed(ProcessResult result);
// Whether it said that it was built without the target.
bool diagnose_missing_target(ProcessResult result);
