// Coverage-guided search for programs of several instructions in generic MIR.
//
// Starting llc costs as much as a hundred functions, so an engine's input is a MIR file of many
// programs, and a mutation breeds a new such file. Programs that make llc emit something new also
// go, one to a file, into the folder's corpus, from which each spell of fuzzing starts.
#include "harness/campaign/generate/mutate.h"
#include "harness/campaign/spell.h"
#include "harness/campaign/suspects.h"
#include "harness/read/read.h"

enum {
  PROGRAMS_PER_INPUT = 250,
  PROGRAMS_PER_SEED = 16, // in each input that a spell starts from
  SAMPLED = 128,          // programs of the corpus that a spell starts from
  NEW_SEEDS = 400,        // and of the seeds that have not run yet
};

typedef LIST(Draft) Drafts;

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
static bool note_coverage(Arena *arena, Spell *spell, const Trial *trial) {
  bool novel = false;
  for (uint32_t pass = 0; pass < MAX_PASSES; pass++) {
    const Case *item = &trial->stages[pass].item;
    if (trial->stages[pass].checked && !item->settled && item->result.verdict != VERDICT_SKIPPED)
      novel |= spell_note(spell, trial->document,
                          coverage_features(arena, hash_text(pass, spell->search->testbed->name),
                                            item->before, item->after));
  }
  return novel;
}

static bool has_failed(const Trial *trial) {
  for (const Stage *stage = trial->stages; stage < trial->stages + MAX_PASSES; stage++)
    if (case_cost(&stage->item) || verdict_is_failure(stage->item.result.verdict))
      return true;
  return false;
}

static void store_trial(Arena *arena, Spell *spell, Folder *folder, const Trial *trial) {
  const Testbed *testbed = spell->search->testbed;
  journal_add_trial(spell->search->journal, testbed, trial, spell->engine);
  suspects_learn(testbed->suspects, trial);
  if (has_failed(trial))
    return; // its offspring would only fail in the same way
  const char *pass = testbed->vocabulary.platform->passes[PASS_LEGALIZER];
  if (note_coverage(arena, spell, trial))
    spell_keep(spell, folder, testbed->name, testbed_file(arena, testbed, pass, trial->document),
               trial->document);
}

static void try_programs(Arena *arena, Spell *spell, Trials programs) {
  Search *search = spell->search;
  Trials trials = {0};
  EACH (trial, programs) {
    if (!spell_meet(spell, trial->document))
      continue;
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
  EACH (program, programs)
    spell_mark(spell, program->document, counters);
}

// The programs of the input that a pass changed without fault, and as many that were novel.
static Drafts choose_parents(Generator *g, Spell *spell, const char *input) {
  g_autoptr(GString) text = g_string_new(input);
  for (uint32_t i = 0; i < MIN(spell->novel.count, PROGRAMS_PER_INPUT / 2); i++)
    append_document(text, PICK_ITEM(g, spell->novel));
  Trials programs = read_input(g, spell->search->testbed, arena_strdup(g->arena, text->str));
  Drafts parents = {0};
  EACH (program, programs)
    if (spell_is_fertile(spell, program->document))
      PUSH(g->arena, parents, program->draft);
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

static Trials starting_programs(Generator *g, Spell *spell) {
  const Search *search = spell->search;
  g_autoptr(GString) text = g_string_new("");
  Strings seeds = spell_seeds(spell, NEW_SEEDS);
  EACH (seed, seeds)
    append_document(text, *seed);
  Trials programs = read_input(g, search->testbed, arena_strdup(g->arena, text->str));
  Strings sample = spell_sample(g->arena, spell, search->testbed->name, SAMPLED);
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
  Trials programs = starting_programs(&g, spell);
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

const Breed mir_breed = {starting_inputs, {.run = run_input, .mutate = mutate_input}};
