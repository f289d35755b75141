#include "harness/campaign/sweep.h"

#include "harness/campaign/generate/single.h"
#include "harness/campaign/ir_sweep.h"
#include "harness/campaign/suspects.h"
#include "harness/run/process.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

// To be raised when a change to the generator makes the stored depths meaningless.
enum { SWEEP_EDITION = 1 };
enum { FIRST_ROUND = 2, LONGEST_ROUND = 16, VACUOUS_ATTEMPTS = 8, COMBINED_ONE_IN = 4 };

typedef struct {
  const Testbed *testbed;
  const Operation *operation; // NULL for IR
  uint32_t number;            // for IR
  const char *name, *plan;
  uint64_t depth;
  bool busy;
} Series;

struct Sweep {
  Journal *journal;
  GMutex lock; // over `depth` and `busy`
  LIST(Series) all;
};

// One round of one series, within a batch.
typedef struct {
  Series *series;
  uint64_t end;
  Hazards hazards;
  uint32_t first_trial, end_trial;
} Round;
typedef LIST(Round) Rounds;

static const char *plan_name(Arena *arena, const Journal *journal, const Testbed *testbed) {
  const CampaignOptions *options = testbed->options;
  return arena_printf(arena, "%d %s %s %" PRIu64 " %d %s", SWEEP_EDITION, journal_compiler(journal),
                      testbed->name, options->seed, options->strict_poison,
                      words_join(arena, options->passes, ","));
}

// Which rows a series of IR has depends on --opcode.
static Series series_of(Arena *arena, const Testbed *testbed, bool of_ir, uint32_t number) {
  if (!of_ir) {
    const Operation *operation = testbed->vocabulary.operations.items[number];
    return (Series){testbed, operation, .name = operation->opcode};
  }
  return (Series){testbed, .number = number,
                  .name = arena_printf(arena, "IR %u %s", number,
                                       words_join(arena, testbed->options->opcodes, ","))};
}

Sweep *sweep_new(Arena *arena, Journal *journal, Testbeds testbeds, bool of_ir) {
  Sweep *sweep = NEW(arena, Sweep, 1);
  sweep->journal = journal;
  Folder *folder = journal_begin(journal);
  EACH (testbed, testbeds) {
    const char *plan = plan_name(arena, journal, testbed);
    uint64_t place = (uint32_t)hash_text(0, testbed->name);
    uint32_t count = of_ir ? ir_series_count(testbed) : testbed->vocabulary.operations.count;
    for (uint32_t number = 0; number < count; number++) {
      if (place++ % testbed->options->shards != testbed->options->shard)
        continue;
      Series series = series_of(arena, testbed, of_ir, number);
      series.plan = plan;
      series.depth = folder_depth(folder, plan, series.name);
      PUSH(arena, sweep->all, series);
    }
  }
  journal_end(journal);
  return sweep;
}

uint64_t sweep_depth(Sweep *sweep) {
  uint64_t depth = UINT64_MAX;
  g_mutex_lock(&sweep->lock);
  EACH (series, sweep->all)
    depth = MIN(depth, series->depth);
  g_mutex_unlock(&sweep->lock);
  return depth;
}

// Rounds start short, so that every opcode is reached soon and a hang is learnt before it repeats.
// They stay short, so that a batch mixes many opcodes and no heavy one fills it.
static uint64_t round_end(const Series *series) {
  uint64_t length = FIRST_ROUND, limit = series->testbed->options->depth ?: UINT64_MAX;
  while (length < LONGEST_ROUND && length * 8 <= series->depth)
    length *= 2;
  length = series->operation ? length : ir_round_length(series->testbed);
  return MIN(series->depth / length * length + length, limit);
}

// The idle series that is furthest behind, of one testbed unless that is NULL.
static Series *next_series(Sweep *sweep, const Testbed *testbed) {
  Series *best = NULL;
  EACH (series, sweep->all)
    if (!series->busy && (!testbed || series->testbed == testbed) &&
        round_end(series) > series->depth && (!best || series->depth < best->depth))
      best = series;
  return best;
}

static Rounds claim_rounds(Arena *arena, Sweep *sweep) {
  Rounds rounds = {0};
  g_mutex_lock(&sweep->lock);
  Series *series = next_series(sweep, NULL);
  uint32_t share =
      series && series->operation ? sweep->all.count / series->testbed->options->jobs + 1 : 1;
  for (uint64_t size = 0; series && size < BATCH_FUNCTIONS && rounds.count < share;
       series = next_series(sweep, series->testbed)) {
    series->busy = true;
    size += round_end(series) - series->depth;
    PUSH(arena, rounds, {.series = series, .end = round_end(series)});
  }
  g_mutex_unlock(&sweep->lock);
  return rounds;
}

// A crash costs a start of llc and a hang its whole time limit. The more an opcode has cost on a
// type, or on vectors or scalars in general, the smaller the share of such programs that is run.
static bool is_worth_risk(Generator *g, Hazards hazards, const char *type, const char *pass) {
  double risk = 0;
  EACH (hazard, hazards) {
    bool same = !strcmp(hazard->type, type), akin = (*hazard->type == '<') == (*type == '<');
    if (akin && !strcmp(hazard->pass, pass))
      risk += (double)hazard->cost * (same ? 2 : 0.125);
  }
  return trial_takes_risk(g, risk);
}

// Combiners have little to do with a lone instruction on unknown operands.
static bool choose_passes(Generator *g, const Round *round, Trial *trial) {
  const Testbed *testbed = round->series->testbed;
  const char *const *passes = testbed->vocabulary.platform->passes;
  bool combine = trial->draft.lines.count > 1 || one_in(g, COMBINED_ONE_IN) ||
                 !testbed->checks[PASS_LEGALIZER];
  bool legalize = is_worth_risk(g, round->hazards, trial->type, passes[PASS_LEGALIZER]);
  bool any = trial->stages[PASS_LEGALIZER].wanted &= legalize;
  for (uint32_t pass = PASS_EARLY_COMBINER; pass < MAX_PASSES && passes[pass]; pass++)
    any |= trial->stages[pass].wanted &=
        combine && (legalize || pass < FIRST_LATE_PASS) &&
        is_worth_risk(g, round->hazards, trial->type, passes[pass]);
  return any;
}

static void add_trial(Arena *arena, Solver *solver, const Round *round, uint64_t index,
                      Trials *trials) {
  const Testbed *testbed = round->series->testbed;
  Generator g = {arena, &testbed->vocabulary, 0};
  uint64_t seed = testbed->options->seed;
  for (int attempt = 0; attempt < VACUOUS_ATTEMPTS; attempt++, seed = random_next(&g.random)) {
    Draft draft = single_draft(&g, round->series->operation, seed, index);
    if (!draft.lines.count)
      return;
    Trial trial = trial_new(&g, testbed, draft);
    if (trial_is_vacuous(testbed, solver, &trial))
      continue;
    if (choose_passes(&g, round, &trial))
      PUSH(arena, *trials, trial);
    return;
  }
}

static void store_round(Journal *journal, Folder *folder, const Round *round, Trials trials) {
  const Series *series = round->series;
  const char *opcode = series->operation->opcode;
  for (Trial *trial = trials.items + round->first_trial; trial < trials.items + round->end_trial;
       trial++) {
    journal_add_trial(journal, series->testbed, trial, "sweep");
    suspects_learn(series->testbed->suspects, trial);
    for (uint32_t pass = 0; pass < MAX_PASSES; pass++)
      if (case_cost(&trial->stages[pass].item))
        record_hazard(folder, series->plan, opcode,
                      (Hazard){trial->type, series->testbed->vocabulary.platform->passes[pass],
                               case_cost(&trial->stages[pass].item)});
  }
  record_depth(folder, series->plan, opcode, round->end);
}

static bool is_finished(const Round *round, Trials trials) {
  return round->first_trial == round->end_trial || trials.items[round->end_trial - 1].finished;
}

static void release(Sweep *sweep, const Round *round, bool finished) {
  g_mutex_lock(&sweep->lock);
  round->series->busy = false;
  if (finished)
    round->series->depth = round->end;
  g_mutex_unlock(&sweep->lock);
}

static void run_rounds(Arena *arena, Sweep *sweep, Solver *solver, Rounds rounds, double deadline) {
  Journal *journal = sweep->journal;
  Folder *folder = journal_begin(journal);
  EACH (round, rounds)
    round->hazards =
        folder_hazards(arena, folder, round->series->plan, round->series->operation->opcode);
  journal_end(journal);

  Trials trials = {NEW(arena, Trial, 1), 0, 1};
  EACH (round, rounds) {
    round->first_trial = trials.count;
    for (uint64_t index = round->series->depth; index < round->end; index++)
      add_trial(arena, solver, round, index, &trials);
    round->end_trial = trials.count;
  }
  journal_fail(journal, trials_run(arena, rounds.items->series->testbed, solver, trials, deadline));

  folder = journal_begin(journal);
  EACH (round, rounds)
    if (is_finished(round, trials))
      store_round(journal, folder, round, trials);
  journal_end(journal);

  EACH (round, rounds)
    release(sweep, round, is_finished(round, trials));
}

static void run_ir_round(Arena *arena, Sweep *sweep, Solver *solver, const Round *round,
                         double deadline) {
  Series *series = round->series;
  IrBatch batch = {arena, series->testbed, solver, .deadline = deadline};
  ir_round_fill(&batch, series->number, series->depth, round->end);
  const char *error = ir_batch_run(&batch);
  journal_fail(sweep->journal, error);
  Folder *folder = journal_begin(sweep->journal);
  if (!error)
    ir_batch_store(&batch, sweep->journal, "sweep");
  if (batch.finished)
    record_depth(folder, series->plan, series->name, round->end);
  journal_end(sweep->journal);
  release(sweep, round, batch.finished);
}

bool sweep_step(Sweep *sweep, Solver *solver, double deadline) {
  Arena *arena = arena_new();
  Rounds rounds = claim_rounds(arena, sweep);
  if (rounds.count && rounds.items->series->operation)
    run_rounds(arena, sweep, solver, rounds, deadline);
  else if (rounds.count)
    run_ir_round(arena, sweep, solver, rounds.items, deadline);
  arena_free(arena);
  return rounds.count;
}
