#include "harness/check/replay.h"

#include "harness/check/counterexample.h"
#include "harness/check/hunt.h"
#include "harness/check/loops.h"
#include "model/backend/evaluate.h"
#include "model/state/wave.h"

#include <string.h>

static const char *setting_of(Bindings settings, const char *name) {
  const char *value = NULL;
  EACH (setting, settings)
    if (!strcmp(setting->name, name))
      value = setting->value;
  return value;
}

// The lane goes first, since a vector register without an index means that lane's share. A mask
// that does not parse is reported with the other settings.
static void choose_lanes(Arena *arena, Plan *plan, Bindings *settings) {
  const char *exec = setting_of(*settings, WAVE_EXEC), *lane = setting_of(*settings, WAVE_LANE);
  Bits number, mask;
  bool has_lane =
      lane && bits_parse(arena, (uint32_t)__builtin_ctz(plan->wave_width), lane, &number);
  uint64_t lanes = UINT64_C(1) << (has_lane ? number.limbs[0] : 0);
  if (exec && bits_parse(arena, plan->wave_width, exec, &mask))
    lanes = mask.limbs[0];
  *plan = plan_with_lanes(arena, *plan, lanes);
  Bindings ordered = {0};
  PUSH(arena, ordered,
       {WAVE_LANE, lane ? lane : arena_printf(arena, "%d", lanes ? __builtin_ctzll(lanes) : 0),
        NULL});
  EACH (setting, *settings)
    PUSH(arena, ordered, *setting);
  *settings = ordered;
}

// A setting may name a choice of a trip that this subject does not reach.
static Witness *known_settings(Subject *subject, Bindings settings) {
  Bindings known = {0};
  const char *error;
  EACH (setting, settings)
    if (!strchr(setting->name, '[') &&
        witness_from_settings(subject, (Bindings){setting, 1, 1}, &error))
      PUSH(subject->g->arena, known, *setting);
  return witness_from_settings(subject, known, &error);
}

static bool is_cut_short(const Subject *subject, const Witness *witness) {
  Graph *g = subject->g;
  Term longer = t_or(g, subject->before->unfinished,
                     t_and(g, subject->after->unfinished, t_not(g, subject->after->endless)));
  return !bits_is_zero(evaluate(g->arena, g, longer, witness));
}

Counterexample *replay_case(const Question *question, Bindings settings, Result *failure) {
  Arena *arena = question->arena;
  Plan plan = simplest_plan(question);
  if (plan.wave_width)
    choose_lanes(arena, &plan, &settings);
  Subject *subject =
      subject_planned(arena, question->before, question->after, question->options, plan, failure);
  if (!subject)
    return NULL;
  const char *error = NULL;
  Witness *witness = witness_from_settings(subject, settings, &error);
  if (!plan.wave_width && has_loops(question) && (!witness || is_cut_short(subject, witness))) {
    plan = plan_for_inputs(subject, plan, known_settings(subject, settings));
    subject =
        subject_planned(arena, question->before, question->after, question->options, plan, failure);
    if (!subject)
      return NULL;
    witness = witness_from_settings(subject, settings, &error);
  }
  if (witness)
    return describe_run(subject, witness);
  *failure = (Result){.verdict = VERDICT_ERROR, .reason = error};
  return NULL;
}
