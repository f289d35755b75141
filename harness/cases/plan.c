// From the operands of a request, through folders and the catalog, to batches.
#include "harness/cases/planner.h"

#include "harness/cases/input.h"
#include "harness/read/text.h"
#include "harness/run/listing.h"
#include "harness/run/process.h"

#include <glib.h>
#include <string.h>

static void plan_two_files(Planner *planner, const char *before_path, const char *after_path) {
  Arena *arena = planner->arena;
  const Request *request = planner->request;
  Diagnostic error = {0};
  SourceFile before, after;
  const char *text = NULL;
  if (!input_open(arena, request, before_path, &before, &error) ||
      !input_open(arena, request, after_path, &after, &error) ||
      !(text = input_text(arena, before, &error))) {
    planner_error(planner, before.path, error);
    return;
  }
  Batch batch = planner_batch(planner, BATCH_TWO_FILES, before);
  batch.after = after;
  TestCommand given = {.flags = request->flags};
  TestCommands commands =
      request->has_flags ? (TestCommands){&given, 1, 1} : test_commands(arena, text);
  batch.target = test_commands_target(arena, commands);
  batch.flags = test_commands_flags(arena, commands);
  EACH (command, commands)
    note_float_flags(&batch.common.options, command->flags);
  Strings source = WORDS(arena, "--before", before.path, "--after", after.path);
  EACH (flag, request->flags)
    PUSH(arena, source, arena_printf(arena, "--flag=%s", *flag));
  planner_add(planner, batch, source);
}

// The other half of a pair of files such as before.mir and after.mir, or a.before.ll and a.after.s.
static const char *after_file(Arena *arena, const char *path) {
  static const char *const suffixes[] = {"mir", "ll", "s"};
  const char *dot = strrchr(path, '.');
  int stem = (int)(dot - path) - (int)strlen("before");
  if (stem < 1 || !starts_with(path + stem, "before.") || !strchr("/.-_", path[stem - 1]))
    return NULL;
  for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
    const char *after = arena_printf(arena, "%.*safter.%s", stem, path, suffixes[i]);
    if (g_file_test(after, G_FILE_TEST_EXISTS))
      return after;
  }
  return NULL;
}

// Returns the number of files.
static unsigned plan_folder(Planner *planner, const char *folder) {
  const Request *request = planner->request;
  const char *error = NULL;
  Strings paths = listing_below(planner->arena, folder, &error), afters = {0};
  if (error)
    planner_error(planner, folder, (Diagnostic){.message = error});
  bool takes_pairs =
      !request->has_flags && !request->pass && !request->checks && !request->run_line;
  unsigned files = error != NULL;
  EACH (path, paths)
    if (takes_pairs && has_test_suffix(*path) && after_file(planner->arena, *path))
      PUSH(planner->arena, afters, after_file(planner->arena, *path));
  PUSH(planner->arena, afters, NULL);
  EACH (path, paths) {
    if (!has_test_suffix(*path))
      continue;
    files++;
    const char *after = takes_pairs ? after_file(planner->arena, *path) : NULL;
    if (after)
      plan_two_files(planner, *path, after);
    plan_file(planner, *path,
              after || is_one_of(*path, afters.items) ? ORIGIN_PAIR : ORIGIN_FOLDER);
  }
  return files;
}

static Batch catalog_batch(Planner *planner, const CatalogEntry *entry, const EmbeddedFile *after) {
  const EmbeddedFile *before = catalog_before(entry);
  Batch batch =
      planner_batch(planner, BATCH_TWO_FILES, (SourceFile){before->path, .text = before->text});
  batch.after = (SourceFile){after->path, .text = after->text};
  batch.target = test_commands_target(planner->arena, test_commands(planner->arena, before->text));
  batch.entry = entry;
  batch.common.lowering = entry->name;
  return batch;
}

static void plan_entry(Planner *planner, const CatalogEntry *entry) {
  Arena *arena = planner->arena;
  const Request *request = planner->request;
  if (!request->wrong) {
    planner_add(planner, catalog_batch(planner, entry, catalog_after(entry)),
                WORDS(arena, entry->name));
    return;
  }
  for (const LoweringMistake *mistake = entry->model->mistakes; mistake->name; mistake++) {
    if ((request->mistake && strcmp(request->mistake, mistake->name) != 0) ||
        (request->function && strcmp(request->function, mistake->variant) != 0))
      continue;
    Batch batch = catalog_batch(planner, entry, catalog_wrong(entry, mistake));
    batch.only = mistake->variant;
    batch.common.config = arena_printf(arena, "wrong-%s", mistake->name);
    planner_add(planner, batch, WORDS(arena, entry->name, "--mistake", mistake->name));
  }
}

static void plan_operand(Planner *planner, const char *operand) {
  const Request *request = planner->request;
  bool needs_file = request->has_flags || request->pass || request->checks;
  const CatalogEntry *entry = catalog_find(operand);
  const char *problem = NULL;
  if (entry && !needs_file)
    plan_entry(planner, entry);
  else if (entry && !g_file_test(operand, G_FILE_TEST_EXISTS))
    problem = "a catalog entry takes no compiler flags, --pass or --checks";
  else if (request->wrong)
    problem = "--wrong needs the name of a catalog entry; see 'lowproof list'";
  else if (g_file_test(operand, G_FILE_TEST_IS_DIR))
    problem = plan_folder(planner, operand) ? NULL : "the folder has no .mir, .ll or .bc file";
  else if (strpbrk(operand, "./:") || !strcmp(operand, "-") ||
           g_file_test(operand, G_FILE_TEST_EXISTS))
    plan_file(planner, operand, ORIGIN_NAMED);
  else
    problem = "no such file, folder or catalog entry; see 'lowproof list'";
  if (problem)
    planner_error(planner, operand, (Diagnostic){.path = operand, .message = problem});
}

Batches plan_request(Arena *arena, const Request *request) {
  Planner planner = {.arena = arena, .request = request};
  if (request->before)
    plan_two_files(&planner, request->before, request->after);
  else if (!request->operands.count)
    for (const CatalogEntry *entry = catalog_entries(); entry->name; entry++)
      plan_entry(&planner, entry);
  EACH (operand, request->operands)
    plan_operand(&planner, *operand);
  return planner.batches;
}
