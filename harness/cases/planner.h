// What the two halves of planning share: plan.c finds the files, and plan_file.c reads each.
#pragma once

#include "harness/cases/commands.h"
#include "harness/cases/plan.h"

typedef enum { BUILD_TESTED, BUILD_BASE, BUILD_COUNT } Build;

typedef struct {
  Arena *arena;
  const Request *request;
  Batches batches;
  const Compiler *compilers[BUILD_COUNT][TOOL_COUNT];
  bool sought[BUILD_COUNT][TOOL_COUNT];
} Planner;

Batch planner_batch(const Planner *planner, BatchKind kind, SourceFile input);
// Adds a batch, whose cases `lowproof eval` finds with these words.
void planner_add(Planner *planner, Batch batch, Strings source);
void planner_error(Planner *planner, const char *file, Diagnostic error);
void note_float_flags(CheckOptions *options, Strings flags);

// A file that the user named must give something to check. One half of a pair of files already has.
typedef enum { ORIGIN_NAMED, ORIGIN_FOLDER, ORIGIN_PAIR } FileOrigin;
void plan_file(Planner *planner, const char *path, FileOrigin origin);
