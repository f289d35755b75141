#include "harness/campaign/seeds.h"

#include "harness/campaign/bridge.h"
#include "harness/campaign/ir_batch.h"
#include "harness/campaign/trial.h"
#include "harness/read/read.h"
#include "harness/run/listing.h"

#include <glib.h>

typedef struct {
  Arena *arena;
  Testbeds testbeds;
  Seeds *seeds;
  GHashTable *seen;
  uint64_t usable;
} Collection;

static void add_seed(Collection *c, const Testbed *testbed, Strings *seeds, const char *text) {
  uint64_t hash = hash_text(hash_text(0, testbed->name), text);
  c->usable++;
  if (hash % testbed->options->shards == testbed->options->shard &&
      g_hash_table_add(c->seen, GSIZE_TO_POINTER(hash)))
    PUSH(c->arena, *seeds, arena_strdup(c->arena, text));
}

static void add_mir(Collection *c, Arena *scratch, uint32_t number, const char *path,
                    const char *text) {
  const Testbed *testbed = &c->testbeds.items[number];
  Generator g = {scratch, &testbed->vocabulary, 0};
  Diagnostic error = {0};
  const Module *module = read_module(scratch, path, text, testbed->target.triple, &error);
  for (uint32_t i = 0; module && i < module->functions.count; i++) {
    Draft draft = draft_import(&g, &module->functions.items[i]);
    if (draft_size(&draft))
      add_seed(c, testbed, &c->seeds[number].mir, trial_new(&g, testbed, draft).document);
  }
}

// A test for this architecture keeps its machine. Any other gives what all targets take.
static void add_ir(Collection *c, Arena *scratch, uint32_t number, const char *text) {
  const Testbed *testbed = &c->testbeds.items[number];
  const Repertoire *repertoire = &testbed->repertoire;
  Generator g = {scratch, NULL, hash_text(0, text)};
  Pipeline own = {0};
  bool is_own = pipeline_read(scratch, text, repertoire->architecture->name, &own);
  Pipeline pipeline = pipeline_random(&g, repertoire, repertoire->is_pinned ? NULL : own.machine);
  Sketches sketches = sketches_read(scratch, text);
  EACH (sketch, sketches)
    if (is_own || !sketch_is_targeted(sketch))
      add_seed(c, testbed, &c->seeds[number].ir,
               ir_test_file(scratch, pipeline.flags, sketch_text(scratch, sketch, "")));
}

// A test folder has files for other targets and files that are wrong on purpose, so one that cannot
// be read is passed over.
static void add_text(Collection *c, const char *path, const char *text) {
  for (uint32_t number = 0; number < c->testbeds.count; number++) {
    Arena *scratch = arena_new();
    if (c->testbeds.items[number].vocabulary.operations.count)
      add_mir(c, scratch, number, path, text);
    if (c->testbeds.items[number].repertoire.rows.count && g_str_has_suffix(path, ".ll"))
      add_ir(c, scratch, number, text);
    arena_free(scratch);
  }
}

// Returns NULL, or why there is no text.
static const char *add_file(Collection *c, const char *path) {
  Arena *scratch = arena_new();
  Diagnostic error = {0};
  const char *text = read_text(scratch, path, &error);
  if (text)
    add_text(c, path, text);
  const char *message = text ? NULL : arena_strdup(c->arena, error.message);
  arena_free(scratch);
  return message;
}

static void add_folder(Collection *c, const char *folder) {
  Strings paths = listing_of(c->arena, folder, NULL);
  EACH (path, paths)
    if (g_file_test(*path, G_FILE_TEST_IS_DIR))
      add_folder(c, *path);
    else if (has_test_suffix(*path) && g_file_test(*path, G_FILE_TEST_IS_REGULAR))
      add_file(c, *path);
}

static const char *add_path(Collection *c, const char *path) {
  const char *error = NULL;
  c->usable = 0;
  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    add_folder(c, path);
  else
    error = add_file(c, path);
  return c->usable ? NULL
                   : arena_printf(c->arena, "--seeds %s: %s", path,
                                  error ?: "no function there has an opcode that is generated");
}

const char *seeds_collect(Arena *arena, Strings paths, Testbeds testbeds, Seeds *seeds) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Collection collection = {arena, testbeds, seeds, .seen = seen};
  for (const EmbeddedFile *file = campaign_files; file->path; file++)
    if (g_str_has_suffix(file->path, ".mir"))
      add_text(&collection, file->path, file->text);
  const char *error = NULL;
  EACH (path, paths)
    error = error ?: add_path(&collection, *path);
  return error;
}
