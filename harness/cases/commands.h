// The compiler commands among a test's RUN lines. Results live in the arena.
#pragma once

#include "harness/cases/steps.h"
#include "harness/run/flags.h"

typedef struct {
  uint32_t line; // where its RUN line starts; 0 for flags from the command line
  uint32_t step; // its place among the compiler commands of that line, from 1; 0 if it is alone
  Tool tool;
  Strings flags, prefixes;
  InputSteps input;  // from the test's text to what this command reads
  bool follows_test; // `input` does say what it reads
  bool expects_failure;
  const char *obstacle; // why it cannot be run, or NULL
  const char *error;    // why its RUN line cannot be read, or NULL
} TestCommand;
typedef LIST(TestCommand) TestCommands;

// One for each use of llc or opt, and for each RUN line that cannot be split into words.
TestCommands test_commands(Arena *arena, const char *text);

// The target of the first command. The processor and features are left out unless all agree.
TargetName test_commands_target(Arena *arena, TestCommands commands);
// The flags that all the commands have.
Strings test_commands_flags(Arena *arena, TestCommands commands);
