// From the operands of a request, through folders and the catalog, to batches.
#include "harness/cases/planner.h"

#include "harness/cases/input.h"
#include "harness/read/text.h"
#include "harness/run/listing.h"
#include "harness/run/process.h"

#include <glib.h>
#include <string.h>

// Returns the batch, which is valid until the next is added; NULL if a file cannot be read.
static Batch *plan_two_files(Planner *planner, const char *before_path, const char *after_path) {
  Arena *arena = planner->arena;
  const Request *request = planner->request;
  Diagnostic error = {0};
  SourceFile before, after;
  const char *text = NULL;
  if (!input_open(arena, request, before_path, &before, &error) ||
      !input_open(arena, request, after_path, &after, &error) ||
      !(text = input_text(arena, before, &error))) {
    planner_error(planner, before.path, error);
    return NULL;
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
  return &planner->batches.items[planner->batches.count - 1];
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

// The file of this stem in the folder of `path`, or NULL.
static const char *file_beside(Arena *arena, const char *path, const char *stem,
                               const char *suffix) {
  const char *other =
      arena_printf(arena, "%.*s%s%s", (int)(strrchr(path, '/') + 1 - path), path, stem, suffix);
  return g_file_test(other, G_FILE_TEST_EXISTS) ? other : NULL;
}

// If `path` is `before`, `after` or a wrong variant in a catalog entry's folder, returns `before`.
static const char *entry_before(Arena *arena, const char *path) {
  const char *name = strrchr(path, '/') + 1;
  const char *before =
      file_beside(arena, path, "before", ".mir") ?: file_beside(arena, path, "before", ".ll");
  bool belongs =
      starts_with(name, "before.") || starts_with(name, "after.") || starts_with(name, "wrong-");
  return belongs && before && after_file(arena, before) ? before : NULL;
}

// Plans what the request wants of a file in an entry's folder.
static void plan_entry_file(Planner *planner, const char *before, const char *path) {
  Arena *arena = planner->arena;
  const Request *request = planner->request;
  const char *name = strrchr(path, '/') + 1;
  const char *stem = arena_strndup(arena, name, strrchr(name, '.') - name);
  bool wanted = request->wrong
                    ? starts_with(stem, "wrong-") &&
                          (!request->mistake || !strcmp(request->mistake, stem + strlen("wrong-")))
                    : !strcmp(path, before);
  Batch *batch =
      wanted ? plan_two_files(planner, before, request->wrong ? path : after_file(arena, before))
             : NULL;
  if (!batch)
    return;
  g_autofree char *whole = g_canonicalize_filename(path, NULL), *folder = g_path_get_dirname(whole);
  batch->common.lowering = arena_strdup(arena, strrchr(folder, '/') + 1);
  batch->common.config = request->wrong ? stem : "";
  batch->takes_some = request->wrong;
}

// Returns the number of files.
static unsigned plan_folder(Planner *planner, const char *folder) {
  Arena *arena = planner->arena;
  const Request *request = planner->request;
  const char *error = NULL;
  Strings paths = listing_below(arena, folder, &error), afters = {0};
  if (error)
    planner_error(planner, folder, (Diagnostic){.message = error});
  bool takes_pairs =
      !request->has_flags && !request->pass && !request->checks && !request->run_line;
  unsigned files = error != NULL;
  EACH (path, paths)
    if (takes_pairs && has_test_suffix(*path) && after_file(arena, *path))
      PUSH(arena, afters, after_file(arena, *path));
  PUSH(arena, afters, NULL);
  EACH (path, paths) {
    if (!has_test_suffix(*path))
      continue;
    files++;
    const char *before = takes_pairs ? entry_before(arena, *path) : NULL;
    if (before && (request->wrong || file_beside(arena, *path, "model", ".c"))) {
      plan_entry_file(planner, before, *path);
    } else if (!request->wrong) {
      const char *after = takes_pairs ? after_file(arena, *path) : NULL;
      if (after)
        plan_two_files(planner, *path, after);
      plan_file(planner, *path,
                after || is_one_of(*path, afters.items) ? ORIGIN_PAIR : ORIGIN_FOLDER);
    }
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
  else if (g_file_test(operand, G_FILE_TEST_IS_DIR))
    problem = plan_folder(planner, operand) ? NULL : "the folder has no .mir, .ll or .bc file";
  else if (request->wrong)
    problem = "--wrong needs the name of a catalog entry, or its folder; see 'lowproof list'";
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
