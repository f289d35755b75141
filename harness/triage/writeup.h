// What triage leaves for each group: a reproducer, a report for LLVM's tracker and a bisect script.
#pragma once

#include "harness/triage/triage.h"

#include <jansson.h>

// Writes OUT/ID/. Returns NULL, or why it cannot. A file there that the user has changed is added
// to `kept`, and its new version gets the suffix .new.
const char *group_write(Arena *arena, const Group *group, const char *out, Strings *kept);
// Where that puts a file.
const char *group_path(Arena *arena, const Group *group, const char *out, const char *name);
const char *reproducer_name(Arena *arena, const Group *group);

// The object that `triage --json` prints. The caller owns it.
json_t *json_from_group(Arena *arena, const Group *group, const char *out);
