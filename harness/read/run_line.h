// The RUN lines of a lit test, as data. Nothing here starts a program or expands a variable, and
// lit's own substitutions (%s, %t, %S) stay in the words as written. Those that the test makes with
// DEFINE: and REDEFINE: are expanded. Results live in the arena.
#pragma once

#include "model/program/program.h"

// One program with its arguments.
typedef struct {
  Strings words;       // without quotes, redirections, `not`, `env` and NAME=VALUE; never empty
  const char *input;   // the word after `<`, or NULL
  const char *output;  // the word after `>` or `>>`, or NULL
  bool appends;        // it was `>>`
  bool piped;          // its standard input is the output of the command before it
  bool expect_failure; // `not` or `not --crash`
  bool expect_crash;   // `not --crash`
} RunCommand;

// One pipeline. A RUN line that joins several with `&&`, `||` or `;` gives one of these for each.
typedef struct {
  uint32_t line; // where the RUN line starts
  LIST(RunCommand) commands;
  Strings prefixes;  // of its FileCheck commands, CHECK by default; empty if it has none
  const char *error; // why the line could not be split, in which case it has no commands; or NULL
} RunLine;
typedef LIST(RunLine) RunLines;

// `%if FEATURE %{ A %} %else %{ B %}` is read as B, or as A if FEATURE is NAME-registered-target.
RunLines read_run_lines(Arena *arena, const char *text);
