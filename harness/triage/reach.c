// Looks for IR that reaches the fault of a reproducer in MIR. The MIR is written as IR, which must
// fail in the same way and in the same pass when GlobalISel compiles it.
#include "harness/execute/confirm.h"
#include "harness/run/flags.h"
#include "harness/triage/groups.h"
#include "harness/triage/lift.h"

typedef struct {
  Example *example;
  Program *candidate;
} Attempt;
typedef LIST(Attempt) Attempts;

static Program *as_ir(Judge *judge, const Program *mir, const char *level, const char *stop) {
  Arena *arena = judge_arena(judge);
  const char *text = lift_program(arena, mir);
  if (!text)
    return NULL;
  Setup setup = *mir->setup;
  setup.flags = flags_without(arena, setup.flags, "run-pass");
  PUSH(arena, setup.flags, "-global-isel");
  if (level)
    PUSH(arena, setup.flags, level);
  if (stop)
    setup.flags = flags_with(arena, setup.flags, "stop-after", stop);
  Program *program = judge_program(judge, judge_setup(judge, setup), text, "f");
  program->alone = true;
  return program;
}

// Machine code has no poison, so there a false promise can only show as a wrong value.
static bool fails_alike(Arena *arena, const Attempt *attempt) {
  const Case *mir = &attempt->example->item, *ir = &attempt->candidate->item;
  if (mir->result.verdict == VERDICT_REFUTED && ir->after && ir->after->is_assembly)
    return ir->result.verdict == VERDICT_REFUTED;
  return !strcmp(fault_of(arena, mir), fault_of(arena, ir));
}

// One way of compiling, for every example that a better way has not served.
static void try_all(Judge *judge, Examples examples, bool unreduced, const char *level,
                    bool stops) {
  Arena *arena = judge_arena(judge);
  Attempts attempts = {0};
  EACH (each, examples) {
    Example *example = *each;
    // Each try at a hang takes seconds, and any other failure ends the pipeline by itself.
    bool repeats = stops ? example->item.result.verdict != VERDICT_REFUTED
                         : example->item.result.verdict == VERDICT_HANG && unreduced;
    Program *candidate = !example->sought_ir || example->ir || repeats
                             ? NULL
                             : as_ir(judge, unreduced ? example->unreduced : example->program,
                                     level, stops ? example->cause.pass : NULL);
    if (candidate)
      PUSH(arena, attempts, {example, candidate});
  }
  judge_run(judge);
  Programs failing = {0};
  EACH (attempt, attempts)
    if (fails_alike(arena, attempt))
      PUSH(arena, failing, attempt->candidate);
  judge_blame_all(judge, failing);
  EACH (attempt, attempts) {
    Case *item = &attempt->candidate->item;
    if (fails_alike(arena, attempt) && blames_pass(item, attempt->example->cause.pass)) {
      attempt->example->ir = attempt->candidate;
      confirm_result(arena, item->before, item->after, &item->options, &item->result);
    }
  }
}

void groups_seek_ir(Judge *judge, Groups groups) {
  Examples examples = examples_to_rerun(judge_arena(judge), groups);
  EACH (example, examples)
    (*example)->sought_ir = program_is_mir((*example)->program);
  for (int stops = 0; stops < 2; stops++) {
    try_all(judge, examples, false, NULL, stops);
    try_all(judge, examples, true, NULL, stops);
    try_all(judge, examples, false, "-O0", stops);
  }
}
