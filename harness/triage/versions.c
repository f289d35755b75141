// Runs the reproducers again: with longer limits, and on other releases.
#include "harness/execute/confirm.h"
#include "harness/triage/groups.h"

#include <glib.h>

static Program *rerun(Judge *judge, const Program *program, const Compiler *compiler,
                      double seconds) {
  Setup setup = *program->setup;
  setup.compiler = compiler;
  setup.compile_seconds = seconds;
  Program *again =
      judge_program(judge, judge_setup(judge, setup), program->text, program->function);
  again->alone |= program->item.result.verdict == VERDICT_HANG;
  return again;
}

static bool can_rerun(const Group *group) {
  return group_example(group)->program && group->class < CLASS_FLAKY;
}

Examples examples_to_rerun(Arena *arena, Groups groups) {
  Examples examples = {0};
  EACH (group, groups)
    EACH (example, group->examples)
      if (can_rerun(group))
        PUSH(arena, examples, example);
  return examples;
}

// Waiting is most of what a campaign's hangs cost, and a reduced one compiles in milliseconds if at
// all.
static double confirming_seconds(const Group *group) {
  enum { FEW_INSTRUCTIONS = 100 };
  const Example *example = group_example(group);
  return group->class == CLASS_HANG && function_size(example->item.before) <= FEW_INSTRUCTIONS
             ? 3 * MIN(example->program->setup->compile_seconds, QUICK_COMPILE_SECONDS)
             : DEFAULT_COMPILE_SECONDS;
}

const char *groups_confirm(Judge *judge, Groups groups) {
  for (int judged = 0; judged < 2; judged++) {
    EACH (group, groups) {
      if (!can_rerun(group))
        continue;
      Example *example = group_example(group);
      Program *again = rerun(judge, example->program, example->program->setup->compiler,
                             confirming_seconds(group));
      again->alone |= !program_is_mir(again);
      if (judged && again->item.result.verdict == VERDICT_ERROR)
        return again->item.result.reason;
      Blame blame = example->item.blame;
      // More time may find a wrong value where less found only an undefined one.
      if (judged && again->item.result.verdict == example->item.result.verdict)
        group->class = class_of(&again->item);
      if (judged && class_of(&again->item) == group->class)
        example->item = again->item;
      else if (judged)
        group->class = CLASS_FLAKY;
      example->item.blame = blame;
    }
    judge_run_patiently(judge);
  }
  Arena *arena = judge_arena(judge);
  Examples examples = examples_to_rerun(arena, groups);
  EACH (example, examples) {
    Case *item = &(*example)->item;
    confirm_result(arena, item->before, item->after, &item->options, &item->result);
  }
  return NULL;
}

static void add_release(Arena *arena, Compilers *releases, const Compiler *compiler) {
  EACH (other, *releases)
    if (!strcmp((*other)->version, compiler->version)) {
      *other = compiler;
      return;
    }
  PUSH(arena, *releases, compiler);
}

enum { PROGRAMS_TO_TRY = 2 };

// Narrower types may not be legal in an older release, so the program from before that counts too,
// unless the reduced one fails. Each round asks for one more, and the last has all the verdicts.
static void try_release(Judge *judge, Example *example, const Compiler *compiler, size_t round) {
  const Program *both[PROGRAMS_TO_TRY] = {example->program, example->unreduced};
  // Its own release has just been confirmed.
  bool affected = compiler == example->program->setup->compiler, passes = true;
  for (size_t i = 0; i < PROGRAMS_TO_TRY && i <= round && !affected; i++) {
    const Case *item = &rerun(judge, both[i], compiler,
                              MIN(both[i]->setup->compile_seconds, QUICK_COMPILE_SECONDS))
                            ->item;
    Verdict verdict = item->result.verdict;
    affected |= verdict == example->item.result.verdict;
    passes &=
        case_clears(item, example->item.result.verdict) || (i && verdict_exit_code(verdict) != 1);
  }
  if (round == PROGRAMS_TO_TRY && (affected || passes))
    strings_add(judge_arena(judge), affected ? &example->affected : &example->unaffected,
                compiler->version);
}

const char *groups_try_versions(Judge *judge, Groups groups, const TriageOptions *options) {
  Arena *arena = judge_arena(judge);
  Compilers releases[TOOL_COUNT];
  for (Tool tool = 0; tool < TOOL_COUNT; tool++) {
    releases[tool] = compiler_find_all(arena, tool);
    EACH (given, options->llcs) {
      const char *error = NULL;
      const Compiler *compiler =
          compiler_find(arena, tool, tool == TOOL_LLC ? *given : NULL, *given, &error);
      if (compiler)
        add_release(arena, &releases[tool], compiler);
      else if (tool == TOOL_LLC)
        return error;
    }
  }
  Examples examples = examples_to_rerun(arena, groups);
  EACH (example, examples) {
    const Compiler *own = (*example)->program->setup->compiler;
    add_release(arena, &releases[own->tool], own);
  }
  for (size_t round = 0; round <= PROGRAMS_TO_TRY; round++) {
    EACH (example, examples)
      EACH (compiler, releases[(*example)->program->setup->compiler->tool])
        try_release(judge, *example, *compiler, round);
    judge_run(judge);
  }
  return NULL;
}
