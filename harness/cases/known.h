// The failures that a user has accepted, for --known FILE. Each line is one rule, made of
// KEY=PATTERN words that must all match. Words are quoted as in a shell, `#` starts a comment, and
// patterns are a shell's too:
//
//   file=legalize-ffloor.mir function=test_ffloor_s64* config=*tahiti*   # floor is wrong on SI
//   opcode=G_BSWAP target=amdgcn*
//
// A `file` pattern may leave out leading folders. A `target` pattern may leave out :CPU:FEATURES.
// A line of `prove --json` is a rule as well, for that file, function, config and verdict.
#pragma once

#include "model/program/program.h"

// What is known about one failure. A rule that names a key which is NULL here does not match.
typedef struct {
  const char *file, *function, *config, *verdict;
  const char *target; // TRIPLE[:CPU[:FEATURES]]
  const char *id;     // of a finding or its group
  const char *opcode;
} Failure;

typedef struct Known Known;

// Both return NULL and fill in `error` if the file is wrong. The result lives in the arena.
Known *known_read(Arena *arena, const char *path, Diagnostic *error);
Known *known_parse(Arena *arena, const char *path, const char *text, Diagnostic *error);

// NULL accepts nothing. Threads may share a Known.
bool known_accepts(const Known *known, const Failure *failure);
// The same for a failure that has several opcodes, of which a rule may name any.
bool known_accepts_any(const Known *known, Failure failure, Strings opcodes);

// For --write-known, which only ever adds to a file. This reads it, and makes it if it is missing.
Known *known_for_adding(Arena *arena, const char *path, Diagnostic *error);
// The line that accepts just this file, function, config, verdict and id, where they are not NULL.
const char *known_rule(Arena *arena, const Failure *failure);
// Returns NULL, or why it cannot.
const char *known_append(Arena *arena, const char *path, Strings rules);
