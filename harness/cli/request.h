// The options with which prove, eval, fuzz and triage say which cases they mean.
#pragma once

#include "harness/cases/case.h"
#include "harness/cases/known.h"
#include "harness/cli/command.h"

// Rows for a command's option table. The command also sets `takes_rest`.
// clang-format off
#define REQUEST_OPTIONS \
  {"before", OPTION_TEXT, "FILE", "the functions before the lowering"}, \
  {"after", OPTION_TEXT, "FILE", "the same functions after it; - is standard input"}, \
  {"pass", OPTION_TEXT, "PASS", "compare the two sides of one pass of the llc pipeline"}, \
  {"checks", OPTION_FLAG, NULL, "take the test's CHECK lines as the output"}, \
  {"wrong", OPTION_FLAG, NULL, "take the wrong variants of catalog entries"}, \
  {"mistake", OPTION_TEXT, "NAME", "take only the wrong variant of this name"}, \
  {"flag", OPTION_TEXT, "FLAG", "one flag for the compiler, as if it came after --"}, \
  {"function", OPTION_TEXT, "NAME", "only the function of this name"}, \
  {"run-line", OPTION_COUNT, "N", "only the RUN line that starts on line N"}, \
  {"run-step", OPTION_COUNT, "N", "and of its llc and opt commands, only the Nth"}, \
  {"target", OPTION_TEXT, "TRIPLE", "the target, as TRIPLE[:CPU[:FEATURES]]"}, \
  {"strict-poison", OPTION_FLAG, NULL, "in MIR, let poison spread between packed elements"}, \
  OPTION_LLC, OPTION_OPT, \
  {"compile-timeout", OPTION_SECONDS, "S", "CPU seconds until a compiler has hung (default: 10)"}, \
  {"compile-memory", OPTION_COUNT, "MB", "megabytes that a compiler may take (default: 2048)"}
// clang-format on

// Also reads the operands, --timeout and `-- FLAGS`. If they contradict each other, prints a usage
// error and returns false.
bool request_from_arguments(const Arguments *arguments, Request *request);

typedef struct {
  const Known *accepted; // by --known, or NULL
  const char *path;      // of --write-known, or NULL
  const Known *written;  // what that file has already
} KnownFiles;

// If a file cannot be used, prints why and returns false.
bool known_from_arguments(const Arguments *arguments, KnownFiles *files);
