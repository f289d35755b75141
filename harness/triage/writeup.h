// What triage leaves for each group: a reproducer, a report for LLVM's tracker and a bisect script.
#pragma once

#include "harness/triage/triage.h"

#include <jansson.h>

// Writes OUT/ID/. Returns NULL, or why it cannot. A file there that the user has changed is added
// to `kept`, and its new version gets the suffix .new.
const char *group_write(Arena *arena, const Group *group, const char *out, Strings *kept);
// Where that puts a file.
const char *group_path(Arena *arena, const Group *group, const char *out, const char *name);

// A file that shows a failure, and the commands that do so in its folder.
typedef struct {
  const char *name, *commands, *content;
  size_t size;
} Reproducer;

// Each has a name that starts with `stem`. The second has none unless IR was found.
Reproducer reproducer_of(Arena *arena, const Example *example, const char *stem);
Reproducer ir_reproducer_of(Arena *arena, const Example *example, const char *stem);
// A sentence on whether IR reaches the fault of a reproducer in MIR; NULL for any other.
const char *reach_of(Arena *arena, const Example *example);
// "under QEMU, it returns ...", if a real run showed the difference; else NULL.
const char *execution_of(Arena *arena, const Case *item);

// The object that `triage --json` prints. The caller owns it.
json_t *json_from_group(Arena *arena, const Group *group, const char *out);
