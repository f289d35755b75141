// What the user asked of a campaign.
#pragma once

#include "harness/cases/known.h"
#include "harness/run/compiler.h"

typedef enum {
  ACTIVITY_SWEEP,
  ACTIVITY_IR_SWEEP,
  ACTIVITY_LIBFUZZER,
  ACTIVITY_AFL,
  ACTIVITY_CATALOG,
  ACTIVITY_COUNT
} Activity;

typedef struct {
  const char *path;
  const Compiler *compiler;
  const Compiler *base;    // or NULL
  Strings targets;         // TRIPLE[:CPU[:FEATURES]]
  Strings opcodes, passes; // patterns; none means all
  Strings seeds;           // files and folders of tests
  const Known *known;
  bool off[ACTIVITY_COUNT], no_mir, no_ir;
  double seconds; // 0 for no limit
  uint64_t depth; // programs for each opcode of the sweep; 0 for no limit
  uint64_t seed;
  unsigned shard, shards; // from 0
  unsigned jobs;
  double timeout, ir_timeout; // for a case of MIR, and of IR
  double compile_seconds;
  unsigned compile_megabytes;
  bool strict_poison, json;
} CampaignOptions;
