#include "harness/campaign/fuzzing.h"

#include "harness/campaign/bridge.h"
#include "harness/campaign/models.h"
#include "harness/campaign/spell.h"
#include "harness/run/cleanup.h"
#include "harness/run/process.h"
#include "model/base/clock.h"

#include <glib.h>

enum { ENGINE_COUNT = 2, IR_TURNS = 2 }; // IR gets this many spells for each of MIR

struct Fuzzing {
  Journal *journal;
  const CampaignOptions *options;
  LIST(Search *) searches;
  Strings models;
  bool usable[ENGINE_COUNT];
  int spells[ACTIVITY_COUNT]; // atomic

  GMutex lock; // over the two below
  Arena *built;
  FuzzTarget targets[ENGINE_COUNT];
};

static Engine engine_of(Activity activity) {
  return activity == ACTIVITY_AFL ? ENGINE_AFL : ENGINE_LIBFUZZER;
}

Fuzzing *fuzzing_new(Arena *arena, Journal *journal, Testbeds testbeds, const Seeds *seeds) {
  const CampaignOptions *options = testbeds.items->options;
  Fuzzing *fuzzing = NEW(arena, Fuzzing, 1);
  *fuzzing =
      (Fuzzing){journal, options, .models = models_of_shard(arena, options), .built = arena_new()};
  g_mutex_init(&fuzzing->lock);
  for (uint32_t i = 0; i < testbeds.count; i++) {
    const Testbed *testbed = &testbeds.items[i];
    Search *of_mir =
        arena_copy(arena, &(Search){journal, testbed, seeds[i].mir, &mir_breed}, sizeof(Search));
    Search *of_ir =
        arena_copy(arena, &(Search){journal, testbed, seeds[i].ir, &ir_breed}, sizeof(Search));
    if (testbed->vocabulary.operations.count)
      PUSH(arena, fuzzing->searches, of_mir);
    for (int turn = 0; turn < IR_TURNS && testbed->repertoire.rows.count; turn++)
      PUSH(arena, fuzzing->searches, of_ir);
  }
  for (Activity activity = ACTIVITY_LIBFUZZER; activity <= ACTIVITY_AFL; activity++) {
    Engine engine = engine_of(activity);
    const char *missing = options->off[activity] ? NULL : engine_missing(arena, engine);
    if (missing)
      journal_say(journal, "lowproof: warning: no search with %s: %s", engine_name(engine),
                  missing);
    fuzzing->usable[engine] = !options->off[activity] && !missing;
  }
  return fuzzing;
}

void fuzzing_free(Fuzzing *fuzzing) {
  for (int engine = 0; engine < ENGINE_COUNT; engine++)
    scratch_remove(fuzzing->targets[engine].folder);
  arena_free(fuzzing->built);
  g_mutex_clear(&fuzzing->lock);
}

bool fuzzing_offers(const Fuzzing *fuzzing, Activity activity) {
  if (activity != ACTIVITY_CATALOG)
    return fuzzing->usable[engine_of(activity)];
  return !fuzzing->options->off[activity] && fuzzing->models.count &&
         (fuzzing->usable[ENGINE_LIBFUZZER] || fuzzing->usable[ENGINE_AFL]);
}

static const char *search_spell(Arena *arena, Fuzzing *fuzzing, Engine engine, uint64_t spell,
                                Solver *solver, uint64_t seed, double seconds, double deadline) {
  FuzzTarget *target = &fuzzing->targets[engine];
  g_mutex_lock(&fuzzing->lock);
  const char *error = target->program ? NULL : bridge_build(fuzzing->built, engine, target);
  if (error)
    target->program = NULL;
  g_mutex_unlock(&fuzzing->lock);
  Search *search = fuzzing->searches.items[(spell + engine) % fuzzing->searches.count];
  return error ?: search_step(arena, search, solver, target, seed, seconds, deadline);
}

// The engines take turns, and swap entries on each way round.
static const char *model_spell(Arena *arena, Fuzzing *fuzzing, uint64_t spell, uint64_t seed,
                               double seconds) {
  uint32_t count = fuzzing->models.count;
  const char *name = fuzzing->models.items[spell % count];
  Engine engine = (spell % count + spell / count) % ENGINE_COUNT;
  ModelSpell model = {.request = {.operands = WORDS(arena, name)},
                      .engine = fuzzing->usable[engine] ? engine : (engine + 1) % ENGINE_COUNT,
                      .out = arena_printf(arena, "%s/catalog/%s", fuzzing->options->path, name),
                      .seconds = seconds,
                      .seed = seed};
  return models_fuzz(arena, fuzzing->journal, &model);
}

void fuzzing_step(Fuzzing *fuzzing, Activity activity, Solver *solver, double seconds,
                  double deadline) {
  const CampaignOptions *options = fuzzing->options;
  // No two spells have one seed, whatever the shard and however often the campaign is resumed.
  uint64_t run = journal_earlier_runs(fuzzing->journal), seed = options->seed;
  uint64_t spell = (uint32_t)g_atomic_int_add(&fuzzing->spells[activity], 1);
  const uint64_t parts[] = {options->shard, run, activity, spell};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    seed = random_next(&seed) + parts[i];
  Arena *arena = arena_new();
  const char *error;
  if (activity == ACTIVITY_CATALOG)
    error =
        model_spell(arena, fuzzing, spell + run, seed, MIN(seconds, deadline - clock_seconds()));
  else
    error = search_spell(arena, fuzzing, engine_of(activity), spell + run, solver, seed, seconds,
                         deadline);
  journal_fail(fuzzing->journal, error);
  arena_free(arena);
}
