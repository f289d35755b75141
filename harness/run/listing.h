// What a folder holds, for the commands that take one. Results live in the arena.
#pragma once

#include "model/base/arena.h"

// The paths in a folder, in order. Hidden names are left out.
// If the folder cannot be read, sets `*error` unless that is NULL.
Strings listing_of(Arena *arena, const char *folder, const char **error);

// The files in a folder at any depth, in order. Links to folders are followed, and each folder is
// read once. A link that leads nowhere is listed. Sets `*error` if some folder cannot be read.
Strings listing_below(Arena *arena, const char *folder, const char **error);

// Whether the name is that of a .mir, .ll or .bc file, in either case.
bool has_test_suffix(const char *path);
