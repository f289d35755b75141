// Coverage-guided search over IR. An engine's input is a test file: a RUN line with one pipeline,
// and many programs. A program by itself, as a seed or in the corpus, is such a file too.
#include "harness/campaign/ir/vary.h"
#include "harness/campaign/ir_batch.h"
#include "harness/campaign/spell.h"

enum {
  PROGRAMS_PER_INPUT = 100,
  PROGRAMS_PER_SEED = 16, // in each input that a spell starts from
  SAMPLED = 96,           // programs of the corpus that a spell starts from
  NEW_SEEDS = 400,        // and of the seeds that have not run yet
  COVERAGE_RUNS = 24,     // of an instrumented llc, to learn which programs of a batch are novel
};

static const char *corpus_part(Arena *arena, const Spell *spell) {
  return arena_printf(arena, "%s IR", spell->search->testbed->name);
}

static const char *program_text(Arena *arena, const Pipeline *pipeline, const Sketch *sketch) {
  return ir_test_file(arena, pipeline->flags, sketch_text(arena, sketch, ""));
}

// There are no programs if the file has no pipeline for this target.
static Sketches read_input(Arena *arena, const Spell *spell, const char *file, Pipeline *pipeline) {
  const Architecture *architecture = spell->search->testbed->repertoire.architecture;
  return pipeline_read(arena, file, architecture->name, pipeline) ? sketches_read(arena, file)
                                                                  : (Sketches){0};
}

// The compiler reports only what a whole run reached, so a run that reached more is halved until
// few programs are left, or the runs are used up. The features then count for the first of them.
static void follow_compiler(const IrBatch *batch, Spell *spell, Sketches group, uint32_t *runs) {
  Arena *arena = batch->arena;
  Journal *journal = spell->search->journal;
  Features features = coverage_of_compiler(arena, batch->testbed->options, batch->pipeline.flags,
                                           ir_module(arena, group));
  Folder *folder = journal_begin(journal);
  Features unseen = {0};
  EACH (feature, features)
    if (!folder_has_feature(folder, *feature))
      PUSH(arena, unseen, *feature);
  bool splits = unseen.count && group.count > 1 && *runs >= 2;
  const char *text = program_text(arena, &batch->pipeline, group.items);
  if (!splits && spell_note(spell, text, unseen))
    spell_keep(spell, folder, corpus_part(arena, spell), text, text);
  journal_end(journal);
  if (!splits)
    return;
  *runs -= 2;
  uint32_t half = group.count / 2;
  follow_compiler(batch, spell, (Sketches){group.items, half, 0}, runs);
  follow_compiler(batch, spell, (Sketches){group.items + half, group.count - half, 0}, runs);
}

// The offspring of a failure would only fail alike, and those of what is unsupported be so too.
static bool is_sound_parent(const Case *item) {
  Verdict verdict = item->result.verdict;
  return verdict == VERDICT_PROVED || verdict == VERDICT_BOUNDED || verdict == VERDICT_TESTED;
}

static void store_batch(const IrBatch *batch, Spell *spell) {
  Arena *arena = batch->arena;
  Journal *journal = spell->search->journal;
  uint64_t salt = hash_text(batch->pipeline.selector, batch->testbed->name);
  Sketches sound = {0};
  Folder *folder = journal_begin(journal);
  ir_batch_store(batch, journal, spell->engine);
  EACH (specimen, batch->specimens) {
    if (!is_sound_parent(&specimen->item))
      continue;
    PUSH(arena, sound, specimen->sketch);
    const char *text = program_text(arena, &batch->pipeline, &specimen->sketch);
    if (spell_note(spell, text, coverage_of_code(arena, salt, specimen->item.after)))
      spell_keep(spell, folder, corpus_part(arena, spell), text, text);
  }
  journal_end(journal);
  uint32_t runs = COVERAGE_RUNS;
  if (batch->testbed->is_instrumented && sound.count)
    follow_compiler(batch, spell, sound, &runs);
}

static void run_input(Arena *arena, void *context, const char *input, uint8_t *counters) {
  Spell *spell = context;
  Journal *journal = spell->search->journal;
  IrBatch batch = {arena, spell->search->testbed, spell->solver, .deadline = spell->deadline};
  Sketches sketches = read_input(arena, spell, input, &batch.pipeline);
  Strings texts = {0};
  EACH (sketch, sketches) {
    PUSH(arena, texts, program_text(arena, &batch.pipeline, sketch));
    if (spell_meet(spell, texts.items[texts.count - 1]))
      ir_batch_add(&batch, &spell->lasting, (Specimen){*sketch});
  }
  if (batch.specimens.count && !journal_error(journal))
    journal_fail(journal, ir_batch_run(&batch));
  if (batch.specimens.count && !journal_error(journal))
    store_batch(&batch, spell);
  EACH (text, texts)
    spell_mark(spell, *text, counters);
}

// Those that were checked without fault, and that this machine takes.
static void add_parents(Arena *arena, const Spell *spell, const char *file, const char *machine,
                        Sketches *parents) {
  Pipeline own;
  Sketches sketches = read_input(arena, spell, file, &own);
  EACH (sketch, sketches)
    if ((!strcmp(own.machine, machine) || !sketch_is_targeted(sketch)) &&
        spell_is_fertile(spell, program_text(arena, &own, sketch)))
      PUSH(arena, *parents, *sketch);
}

static const char *input_of(Arena *arena, const Pipeline *pipeline, Sketches sketches) {
  return ir_test_file(arena, pipeline->flags, ir_module(arena, sketches));
}

static const char *mutate_input(Arena *arena, void *context, const char *input, uint32_t seed,
                                size_t most_bytes) {
  Spell *spell = context;
  const Repertoire *repertoire = &spell->search->testbed->repertoire;
  Generator g = {arena, NULL, random_next(&spell->lasting.random) + seed};
  Pipeline old = {0};
  pipeline_read(arena, input, repertoire->architecture->name, &old);
  Pipeline pipeline = pipeline_random(&g, repertoire, one_in(&g, 3) ? NULL : old.machine);
  Sketches parents = {0}, children = {0};
  add_parents(arena, spell, input, pipeline.machine, &parents);
  for (uint32_t i = 0; i < MIN(spell->novel.count, PROGRAMS_PER_INPUT / 2); i++)
    add_parents(arena, spell, PICK_ITEM(&g, spell->novel), pipeline.machine, &parents);
  Composer composer = composer_new(&g, repertoire, &pipeline);
  for (int i = 0; i < PROGRAMS_PER_INPUT; i++) {
    Sketch child = !parents.count || one_in(&g, 5)
                       ? compose_program(&composer, NULL, pick(&g, 6), NULL)
                       : sketch_mutate(&composer, &PICK_ITEM(&g, parents));
    if (child.lines.count)
      PUSH(arena, children, child);
  }
  const char *mutant;
  while (strlen(mutant = input_of(arena, &pipeline, children)) > most_bytes && children.count)
    children.count /= 2;
  return children.count ? mutant : input;
}

typedef struct {
  const char *machine;
  Sketches sketches;
} Brood;
typedef LIST(Brood) Broods;

static void add_to_brood(Arena *arena, Broods *broods, const char *machine, Sketch sketch,
                         uint32_t most) {
  Brood *found = NULL;
  EACH (brood, *broods)
    if (!strcmp(brood->machine, machine) && brood->sketches.count < most)
      found = brood;
  if (!found) {
    PUSH(arena, *broods, {machine});
    found = &broods->items[broods->count - 1];
  }
  PUSH(arena, found->sketches, sketch);
}

static void add_files(Arena *arena, const Spell *spell, Broods *broods, Strings files,
                      uint32_t most) {
  EACH (file, files) {
    Pipeline own;
    Sketches sketches = read_input(arena, spell, *file, &own);
    EACH (sketch, sketches)
      add_to_brood(arena, broods, own.machine, *sketch, most);
  }
}

static Strings starting_inputs(Arena *arena, Spell *spell) {
  const Repertoire *repertoire = &spell->search->testbed->repertoire;
  Broods broods = {0};
  add_files(arena, spell, &broods, spell_seeds(spell, NEW_SEEDS), PROGRAMS_PER_INPUT / 2);
  add_files(arena, spell, &broods, spell_sample(arena, spell, corpus_part(arena, spell), SAMPLED),
            PROGRAMS_PER_SEED);
  if (!broods.count)
    PUSH(arena, broods, {0});
  Strings inputs = {0};
  EACH (brood, broods) {
    Pipeline pipeline = pipeline_random(&spell->lasting, repertoire, brood->machine);
    PUSH(arena, inputs, input_of(arena, &pipeline, brood->sketches));
  }
  return inputs;
}

const Breed ir_breed = {starting_inputs, {.run = run_input, .mutate = mutate_input}};
