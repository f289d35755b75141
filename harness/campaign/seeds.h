// The programs that a search starts from: those of corpus/programs/, and the user's tests.
#pragma once

#include "harness/campaign/testbed.h"

// For one testbed, of its shard.
typedef struct {
  Strings mir; // documents, as a Trial has them
  Strings ir;  // test files of one program
} Seeds;

// Reads every .mir and .ll file at or under the paths, and fills `seeds` for each testbed, in the
// arena. Returns NULL, or why a path that was named is of no use.
const char *seeds_collect(Arena *arena, Strings paths, Testbeds testbeds, Seeds *seeds);
