// Fuzzes the subjects of a request with one engine. Everything lives in the arena.
#pragma once

#include "harness/fuzz/specimen.h"

// For each catalog name or C file among the operands, the variants of its C model, or its mistakes
// if the request is for those; with no operand, all of the catalog. For the rest, the request's
// cases.
FuzzSubjects subjects_collect(Arena *arena, const Request *request);

typedef struct {
  Engine engine;
  const char *out; // gets corpus/, crashes/ and findings/
  double seconds;  // for all the subjects together, not counting the build
  uint64_t seed;
  const Request *request; // that gave the subjects; may be NULL if all are C models
  // Called once for each subject, as soon as it is settled. May be NULL.
  void (*report)(void *context, const FuzzSubject *subject);
  void *context;
} FuzzOptions;

// Settles each subject: as crash_judge() does if the engine finds a failure, and otherwise as
// tested on the number of vectors that it ran. The outcome's `crashes` are the files that settled
// one.
FuzzOutcome fuzz_subjects(Arena *arena, FuzzSubjects subjects, const FuzzOptions *options);
