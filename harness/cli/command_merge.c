// lowproof merge: joins campaign folders.
#include "harness/campaign/record.h"
#include "harness/cli/command.h"

#include <stdio.h>

// Merges each source, or with no `into`, only verifies it. Returns NULL, or why it cannot.
static const char *visit_sources(const Arguments *arguments, Folder *into) {
  Arena *arena = arguments->arena;
  const char *error = NULL;
  for (uint32_t i = 1; i < arguments->operands.count && !error; i++) {
    const char *path = arguments->operands.items[i];
    Folder *from = folder_open(arena, path, &error);
    if (from && into) {
      record_merge(into, from);
      if (folder_error(into))
        error = arena_printf(arena, "cannot merge %s: %s", path, folder_error(into));
    } else if (from) {
      folder_verify(from);
      if (folder_error(from))
        error = arena_strdup(arena, folder_error(from));
    }
    folder_close(from);
  }
  return error;
}

static int run_merge(const Arguments *arguments) {
  if (arguments->operands.count < 2)
    return usage_error(arguments, "give the folder to merge into, and at least one to merge from");
  Arena *arena = arguments->arena;
  const char *path = arguments->operands.items[0], *error = visit_sources(arguments, NULL);
  Folder *into = error ? NULL : record_open(arena, path, &error);
  if (!into)
    return command_error("%s", error);
  uint32_t before = folder_findings(arena, into).count;
  error = visit_sources(arguments, into);
  uint32_t after = folder_findings(arena, into).count;
  if (!error)
    fprintf(stderr, "%s: %u findings, %u of them added\n", path, after, after - before);
  int code = error ? command_error("%s", error) : 0;
  folder_close(into);
  return code;
}

const Command command_merge = {
    .name = "merge",
    .summary = "join campaign folders",
    .usage = "DIR FROM...",
    .description =
        "Adds the findings, progress, coverage and corpus of each campaign folder FROM\n"
        "to DIR, which is made if it is missing. The order does not matter, and merging\n"
        "a folder again adds only what it has gained. A FROM may still be running.\n"
        "\n"
        "Exits 0, or 2 on an error.",
    .examples = "lowproof merge all shard0 shard1 shard2 shard3",
    .options = (const Option[]){{0}},
    .run = run_merge,
};
