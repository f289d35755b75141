#include "harness/campaign/campaign.h"

#include "harness/campaign/fuzzing.h"
#include "harness/campaign/ir_suspects.h"
#include "harness/campaign/recheck.h"
#include "harness/campaign/seeds.h"
#include "harness/campaign/suspects.h"
#include "harness/campaign/sweep.h"
#include "harness/run/cleanup.h"
#include "harness/run/process.h"
#include "model/base/clock.h"

#include <glib.h>
#include <malloc.h>
#include <math.h>

enum {
  STEPS_PER_SOLVER = 8, // a solver and its remembered answers only grow, so they are replaced
  TICK_MICROSECONDS = 250000,
  SHORTEST_SPELL = 5,
  LONGEST_SPELL = 60,
};

// Of the time, and of a spell's length.
static const struct {
  double share, spell;
} weights[ACTIVITY_COUNT] = {[ACTIVITY_SWEEP] = {0.26, 0},
                             [ACTIVITY_IR_SWEEP] = {0.36, 0},
                             [ACTIVITY_LIBFUZZER] = {0.17, 1},
                             [ACTIVITY_AFL] = {0.17, 1},
                             [ACTIVITY_CATALOG] = {0.04, 0.25}};
enum { SWEEP_COUNT = ACTIVITY_IR_SWEEP + 1 };

typedef struct {
  const CampaignOptions *options;
  Journal *journal;
  Recheck *recheck;
  Sweep *sweeps[SWEEP_COUNT]; // by activity; NULL if they are off
  Fuzzing *fuzzing;
  double deadline;

  GMutex lock; // over all below
  GCond changed;
  unsigned workers;
  double spent[ACTIVITY_COUNT]; // seconds; a spell counts from its start
} Campaign;

static bool is_sweep(Activity activity) { return activity <= ACTIVITY_IR_SWEEP; }

static bool is_available(Campaign *campaign, Activity activity) {
  if (!is_sweep(activity))
    return fuzzing_offers(campaign->fuzzing, activity);
  Sweep *sweep = campaign->sweeps[activity];
  return sweep && sweep_depth(sweep) < (campaign->options->depth ?: UINT64_MAX);
}

static bool is_sweeping(Campaign *campaign) {
  return is_available(campaign, ACTIVITY_SWEEP) || is_available(campaign, ACTIVITY_IR_SWEEP);
}

static bool is_over(Campaign *campaign) {
  const CampaignOptions *options = campaign->options;
  if (clock_seconds() >= campaign->deadline || journal_error(campaign->journal))
    return true;
  bool searches =
      is_available(campaign, ACTIVITY_LIBFUZZER) || is_available(campaign, ACTIVITY_AFL);
  return !is_sweeping(campaign) && (!searches || (options->depth && !options->seconds));
}

// A short campaign has short spells, so that every activity gets a turn.
static double spell_seconds(const Campaign *campaign, Activity activity) {
  double whole = campaign->options->seconds ?: INFINITY;
  return weights[activity].spell *
         CLAMP(whole / (campaign->sweeps[ACTIVITY_SWEEP] ? 12 : 3), SHORTEST_SPELL, LONGEST_SPELL);
}

// The activity that would be least ahead of its share after one more step. The sweeps reach every
// opcode before anything else starts.
static Activity claim_activity(Campaign *campaign) {
  Activity best = ACTIVITY_SWEEP;
  for (Activity activity = 0; is_sweep(activity); activity++)
    if (campaign->sweeps[activity] && !sweep_depth(campaign->sweeps[activity]))
      return activity;
  g_mutex_lock(&campaign->lock);
  double least = INFINITY;
  for (Activity activity = 0; activity < ACTIVITY_COUNT; activity++) {
    double lead =
        (campaign->spent[activity] + spell_seconds(campaign, activity)) / weights[activity].share;
    if (lead < least && is_available(campaign, activity)) {
      least = lead;
      best = activity;
    }
  }
  campaign->spent[best] += spell_seconds(campaign, best);
  g_mutex_unlock(&campaign->lock);
  return best;
}

// Returns false when the worker should stop.
static bool step(Campaign *campaign, Solver *solver) {
  double start = clock_seconds();
  if (start < campaign->deadline && recheck_step(campaign->recheck, solver, campaign->deadline))
    return true;
  if (is_over(campaign))
    return false;
  Activity activity = claim_activity(campaign);
  double planned = spell_seconds(campaign, activity);
  if (!is_sweep(activity))
    fuzzing_step(campaign->fuzzing, activity, solver, planned, campaign->deadline);
  else if (!campaign->sweeps[activity] ||
           !sweep_step(campaign->sweeps[activity], solver, campaign->deadline))
    g_usleep(TICK_MICROSECONDS); // other threads have all that is left
  g_mutex_lock(&campaign->lock);
  campaign->spent[activity] += clock_seconds() - start - planned;
  g_mutex_unlock(&campaign->lock);
  return true;
}

static void *work(void *context) {
  Campaign *campaign = context;
  for (bool more = true; more;) {
    Knowledge *knowledge = knowledge_new();
    Solver *solver = solver_new(
        (SolverOptions){.knowledge = knowledge, .jobs = 1, .seed = campaign->options->seed});
    for (int steps = 0; more && steps < STEPS_PER_SOLVER; steps++) {
      more = step(campaign, solver);
      malloc_trim(0); // the heap would otherwise stay as large as the largest case left it
    }
    solver_free(solver);
    knowledge_free(knowledge);
  }
  g_mutex_lock(&campaign->lock);
  campaign->workers--;
  g_cond_signal(&campaign->changed);
  g_mutex_unlock(&campaign->lock);
  return NULL;
}

static void run_workers(Arena *arena, Campaign *campaign) {
  unsigned jobs = campaign->workers = campaign->options->jobs;
  GThread **threads = NEW(arena, GThread *, jobs);
  for (unsigned i = 0; i < jobs; i++)
    threads[i] = g_thread_new("campaign", work, campaign);
  for (bool working = true; working;) {
    journal_show_status(campaign->journal);
    g_mutex_lock(&campaign->lock);
    if (campaign->workers)
      g_cond_wait_until(&campaign->changed, &campaign->lock,
                        g_get_monotonic_time() + TICK_MICROSECONDS);
    working = campaign->workers;
    g_mutex_unlock(&campaign->lock);
  }
  for (unsigned i = 0; i < jobs; i++)
    g_thread_join(threads[i]);
}

// Runs in a folder that is open. Returns how many findings count against the run.
static uint64_t run_in_journal(Arena *arena, Campaign *campaign, Testbeds testbeds,
                               const Seeds *seeds) {
  Journal *journal = campaign->journal;
  const CampaignOptions *options = campaign->options;
  journal_say(journal, "%s: %s on %s", options->path, options->compiler->label,
              words_join(arena, options->targets, ", "));
  if (testbeds.items->is_instrumented)
    journal_say(journal, "%s reports its own coverage", options->compiler->label);
  cleanup_set_farewell(journal_interrupt, journal);
  EACH (testbed, testbeds) {
    testbed->suspects = suspects_new();
    testbed->ir_suspects = ir_suspects_new();
  }
  campaign->recheck = recheck_new(arena, journal, options);
  for (Activity activity = 0; is_sweep(activity) && !options->off[ACTIVITY_SWEEP]; activity++)
    campaign->sweeps[activity] = sweep_new(arena, journal, testbeds, activity == ACTIVITY_IR_SWEEP);
  campaign->fuzzing = fuzzing_new(arena, journal, testbeds, seeds);
  if (options->off[ACTIVITY_SWEEP] && !is_available(campaign, ACTIVITY_LIBFUZZER) &&
      !is_available(campaign, ACTIVITY_AFL))
    journal_fail(journal, "with no sweep and no engine, there is nothing to do");
  run_workers(arena, campaign);
  fuzzing_free(campaign->fuzzing);
  EACH (testbed, testbeds) {
    suspects_free(testbed->suspects);
    ir_suspects_free(testbed->ir_suspects);
  }
  cleanup_set_farewell(NULL, NULL);
  return journal_summarize(journal);
}

CampaignOutcome campaign_run(Arena *arena, const CampaignOptions *options) {
  Campaign campaign = {options, .deadline = options->seconds ? clock_seconds() + options->seconds
                                                             : INFINITY};
  Testbeds testbeds = {NEW(arena, Testbed, options->targets.count), options->targets.count, 0};
  Seeds *seeds = NEW(arena, Seeds, testbeds.count);
  const char *error = NULL;
  for (uint32_t i = 0; i < testbeds.count && !error; i++)
    error = testbed_prepare(arena, options, options->targets.items[i], &testbeds.items[i]);
  if (error || (error = seeds_collect(arena, options->seeds, testbeds, seeds)) ||
      !(campaign.journal = journal_open(arena, options, &error)))
    return (CampaignOutcome){.error = error};
  uint64_t findings = run_in_journal(arena, &campaign, testbeds, seeds);
  error = journal_error(campaign.journal);
  CampaignOutcome outcome = {error ? arena_strdup(arena, error) : NULL, findings};
  journal_close(campaign.journal);
  return outcome;
}
