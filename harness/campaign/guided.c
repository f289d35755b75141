#include "harness/campaign/guided.h"

#include "harness/campaign/bridge.h"
#include "harness/campaign/coverage.h"
#include "harness/campaign/generate/mutate.h"
#include "harness/campaign/suspects.h"
#include "harness/read/read.h"
#include "model/base/clock.h"

#include <glib.h>
#include <string.h>

enum {
  PROGRAMS_PER_INPUT = 250,
  PROGRAMS_PER_SEED = 16, // in each input that a spell starts from
  SAMPLED = 128,          // programs of the corpus that a spell starts from
  NEW_SEEDS = 400,        // and of the seeds that have not run yet
};

struct Search {
  Journal *journal;
  const Testbed *testbed;
  Strings seeds;
  int next_seed; // atomic
};

// What a spell remembers of a program, since engines run an input more than once.
typedef struct {
  LIST(uint16_t) counters; // none if no pass changed it, or one failed
} Acquaintance;

typedef struct {
  Search *search;
  Solver *solver;
  const char *engine;
  double deadline;   // of the campaign
  double end;        // of the spell, after which no batch starts
  Generator lasting; // its arena lasts for the spell
  GHashTable *met;   // by a hash of the document
  Strings novel;     // the documents that reached new coverage
} Spell;

typedef LIST(Draft) Drafts;

Search *search_new(Arena *arena, Journal *journal, const Testbed *testbed, Strings seeds) {
  return arena_copy(arena, &(Search){journal, testbed, .seeds = seeds}, sizeof(Search));
}

static Acquaintance *recall(const Spell *spell, const char *document) {
  return g_hash_table_lookup(spell->met, GSIZE_TO_POINTER(hash_text(0, document)));
}

static void append_document(GString *input, const char *document) {
  g_string_append_printf(input, "---\nname: f%zu\n%s...\n", input->len, document);
}

static Trials read_input(Generator *g, const Testbed *testbed, const char *input) {
  Diagnostic error = {0};
  const Module *module = read_mir(g->arena, "", input, testbed->target.triple, &error);
  Trials trials = {0};
  for (uint32_t i = 0; module && i < module->functions.count; i++) {
    Draft draft = draft_import(g, &module->functions.items[i]);
    if (draft_size(&draft))
      PUSH(g->arena, trials, trial_new(g, testbed, draft));
  }
  return trials;
}

// Returns whether the program reached anything that the folder has not seen.
static bool note_coverage(Arena *arena, Spell *spell, const Trial *trial, Acquaintance *known) {
  const Testbed *testbed = spell->search->testbed;
  bool novel = false;
  for (uint32_t pass = 0; pass < MAX_PASSES; pass++) {
    const Case *item = &trial->stages[pass].item;
    if (!trial->stages[pass].checked || item->settled || item->result.verdict == VERDICT_SKIPPED)
      continue;
    Features features =
        coverage_features(arena, hash_text(pass, testbed->name), item->before, item->after);
    EACH (feature, features) {
      novel |= journal_add_feature(spell->search->journal, *feature);
      PUSH(spell->lasting.arena, known->counters, *feature % BRIDGE_COUNTERS);
    }
  }
  return novel;
}

static bool has_failed(const Trial *trial) {
  for (const Stage *stage = trial->stages; stage < trial->stages + MAX_PASSES; stage++)
    if (stage_cost(stage) || verdict_is_failure(stage->item.result.verdict))
      return true;
  return false;
}

static void store_trial(Arena *arena, Spell *spell, Folder *folder, const Trial *trial) {
  const Testbed *testbed = spell->search->testbed;
  journal_add_trial(spell->search->journal, testbed, trial, spell->engine);
  suspects_learn(testbed->suspects, trial);
  if (has_failed(trial))
    return; // its offspring would only fail in the same way
  Acquaintance *known = recall(spell, trial->document);
  if (!note_coverage(arena, spell, trial, known))
    return;
  const char *pass = testbed->vocabulary.platform->passes[PASS_LEGALIZER];
  record_program(arena, folder, testbed->name, testbed_file(arena, testbed, pass, trial->document));
  PUSH(spell->lasting.arena, spell->novel, arena_strdup(spell->lasting.arena, trial->document));
}

static void try_programs(Arena *arena, Spell *spell, Trials programs) {
  Search *search = spell->search;
  Trials trials = {0};
  EACH (trial, programs) {
    if (recall(spell, trial->document) || clock_seconds() >= spell->end)
      continue;
    g_hash_table_insert(spell->met, GSIZE_TO_POINTER(hash_text(0, trial->document)),
                        NEW(spell->lasting.arena, Acquaintance, 1));
    suspects_avoid(search->testbed->suspects, &spell->lasting, trial);
    if (!trial_is_vacuous(search->testbed, spell->solver, trial))
      PUSH(arena, trials, *trial);
  }
  if (!trials.count || journal_error(search->journal))
    return;
  journal_fail(search->journal,
               trials_run(arena, search->testbed, spell->solver, trials, spell->deadline));
  Folder *folder = journal_begin(search->journal);
  EACH (trial, trials)
    if (trial->finished)
      store_trial(arena, spell, folder, trial);
  journal_end(search->journal);
}

static void run_input(Arena *arena, void *context, const char *input, uint8_t *counters) {
  Spell *spell = context;
  Generator g = {arena, spell->lasting.vocabulary, 0};
  Trials programs = read_input(&g, spell->search->testbed, input);
  try_programs(arena, spell, programs);
  EACH (program, programs) {
    const Acquaintance *known = recall(spell, program->document);
    for (uint32_t i = 0; known && i < known->counters.count; i++)
      counters[known->counters.items[i]] = 1;
  }
}

// The programs of the input that a pass changed without fault, and as many that were novel.
static Drafts choose_parents(Generator *g, Spell *spell, const char *input) {
  g_autoptr(GString) text = g_string_new(input);
  for (uint32_t i = 0; i < MIN(spell->novel.count, PROGRAMS_PER_INPUT / 2); i++)
    append_document(text, PICK_ITEM(g, spell->novel));
  Trials programs = read_input(g, spell->search->testbed, arena_strdup(g->arena, text->str));
  Drafts parents = {0};
  EACH (program, programs) {
    const Acquaintance *known = recall(spell, program->document);
    if (known && known->counters.count)
      PUSH(g->arena, parents, program->draft);
  }
  return parents;
}

static const char *mutate_input(Arena *arena, void *context, const char *input, uint32_t seed,
                                size_t most_bytes) {
  Spell *spell = context;
  Generator g = {arena, spell->lasting.vocabulary, random_next(&spell->lasting.random) + seed};
  Drafts parents = choose_parents(&g, spell, input);
  g_autoptr(GString) mutant = g_string_new("");
  for (int i = 0; i < PROGRAMS_PER_INPUT; i++) {
    Draft draft = !parents.count || one_in(&g, 5)
                      ? draft_random(&g)
                      : draft_mutate(&g, &PICK_ITEM(&g, parents), &PICK_ITEM(&g, parents));
    size_t size = mutant->len;
    if (draft_size(&draft))
      append_document(mutant, trial_new(&g, spell->search->testbed, draft).document);
    if (mutant->len > most_bytes)
      g_string_truncate(mutant, size);
  }
  return arena_strdup(arena, mutant->str);
}

static Trials starting_programs(Generator *g, Search *search) {
  g_autoptr(GString) text = g_string_new("");
  uint32_t first = search->seeds.count;
  if ((uint32_t)g_atomic_int_get(&search->next_seed) < search->seeds.count)
    first = g_atomic_int_add(&search->next_seed, NEW_SEEDS);
  for (uint32_t i = first; i < MIN(first + NEW_SEEDS, search->seeds.count); i++)
    append_document(text, search->seeds.items[i]);
  Trials programs = read_input(g, search->testbed, arena_strdup(g->arena, text->str));

  Strings sample =
      folder_sample(g->arena, journal_begin(search->journal), search->testbed->name, SAMPLED);
  journal_end(search->journal);
  EACH (file, sample) {
    Trials read = read_input(g, search->testbed, *file);
    EACH (program, read)
      PUSH(g->arena, programs, *program);
  }
  return programs;
}

// The programs are run together first, since the engine would start llc for each input.
static Strings starting_inputs(Arena *arena, Spell *spell) {
  Arena *scratch = arena_new();
  Generator g = {scratch, spell->lasting.vocabulary, 0};
  Trials programs = starting_programs(&g, spell->search);
  try_programs(scratch, spell, programs);
  Strings inputs = {0};
  for (uint32_t first = 0; !first || first < programs.count; first += PROGRAMS_PER_SEED) {
    g_autoptr(GString) input = g_string_new("# An engine takes no empty input.\n");
    for (uint32_t i = first; i < MIN(first + PROGRAMS_PER_SEED, programs.count); i++)
      append_document(input, programs.items[i].document);
    PUSH(arena, inputs, arena_strdup(arena, input->str));
  }
  arena_free(scratch);
  return inputs;
}

const char *search_step(Arena *arena, Search *search, Solver *solver, const FuzzTarget *target,
                        uint64_t seed, double seconds, double deadline) {
  g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
  Spell spell = {search,    solver,          engine_name(target->engine),
                 deadline,  .end = deadline, .lasting = {arena, &search->testbed->vocabulary, seed},
                 .met = met};
  Strings inputs = starting_inputs(arena, &spell);
  seconds = MIN(seconds, deadline - clock_seconds());
  spell.end = clock_seconds() + seconds;
  return seconds <= 0 ? NULL
                      : bridge_run(arena, target, inputs, seed, seconds,
                                   (Callbacks){&spell, run_input, mutate_input});
}
