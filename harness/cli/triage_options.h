// The options that `triage` and `report` share.
#pragma once

#include "harness/cli/request.h"
#include "harness/triage/triage.h"

// clang-format off
#define OPTIONS_TRIAGE \
  {"llc", OPTION_TEXT, "PATH", "a further llc to try; the first also replays the failures"}, \
  OPTION_OPT, \
  OPTION_BASE_LLC, \
  {"function", OPTION_TEXT, "NAME", "of a file, only the function of this name"}, \
  {"target", OPTION_TEXT, "TRIPLE", "a file's target, as TRIPLE[:CPU[:FEATURES]]"}, \
  {"compile-timeout", OPTION_SECONDS, "S", "CPU seconds until a compiler has hung (default: 1 to 10)"}, \
  {"no-versions", OPTION_FLAG, NULL, "do not try other releases"}, \
  {"strict-poison", OPTION_FLAG, NULL, "check as `prove --strict-poison` does"}, \
  {"timeout", OPTION_SECONDS, "S", "seconds for each reduced program (default: 2)"}, \
  {"previous", OPTION_TEXT, "DIR", "say what is new or fixed since the triage that wrote DIR"}, \
  OPTION_KNOWN, \
  OPTION_JOBS, \
  OPTION_SEED
// clang-format on

// The caller frees it.
Judge *judge_from_arguments(const Arguments *arguments);

// Triages the operands. On unreadable input, prints the error and returns false.
bool triage_arguments(const Arguments *arguments, Judge *judge, const Known *known, Groups *groups);
