// Runs the reproducers again: with longer limits, and on other releases.
#include "harness/triage/edits.h"
#include "harness/triage/groups.h"

#include <string.h>

static Program *rerun(Judge *judge, const Program *program, const Compiler *compiler,
                      double seconds) {
  Setup setup = *program->setup;
  setup.compiler = compiler;
  setup.compile_seconds = seconds;
  Program *again =
      judge_program(judge, judge_setup(judge, setup), program->text, program->function);
  again->may_hang = program->item.result.verdict == VERDICT_HANG;
  return again;
}

static bool can_rerun(const Group *group) { return group->program && group->class < CLASS_FLAKY; }

// Waiting is most of what a campaign's hangs cost, and a reduced one compiles in milliseconds if at
// all.
static double confirming_seconds(const Group *group) {
  enum { FEW_INSTRUCTIONS = 100, SHORT_WAIT = 3 };
  return group->class == CLASS_HANG &&
                 function_size(group->program->item.before) <= FEW_INSTRUCTIONS
             ? SHORT_WAIT
             : DEFAULT_COMPILE_SECONDS;
}

const char *groups_confirm(Judge *judge, Groups groups) {
  for (int judged = 0; judged < 2; judged++) {
    EACH (group, groups) {
      if (!can_rerun(group))
        continue;
      const Program *again =
          rerun(judge, group->program, group->program->setup->compiler, confirming_seconds(group));
      if (judged && again->item.result.verdict == VERDICT_ERROR)
        return again->item.result.reason;
      Blame blame = group->item.blame;
      if (judged && class_of(&again->item) == group->class)
        group->item = again->item;
      else if (judged)
        group->class = CLASS_FLAKY;
      group->item.blame = blame;
    }
    judge_run_patiently(judge);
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

// Narrower types may not be legal in an older release, so the program from before that counts too.
static void try_release(Judge *judge, Group *group, const Compiler *compiler, bool judged) {
  const Program *both[] = {group->program, group->unreduced};
  bool affected = false, passes = true;
  for (size_t i = 0; i < COUNT_OF(both); i++) {
    const Case *item = &rerun(judge, both[i], compiler, QUICK_COMPILE_SECONDS)->item;
    Verdict verdict = item->result.verdict;
    affected |= verdict == group->item.result.verdict;
    passes &=
        case_clears(item, group->item.result.verdict) || (i && verdict_exit_code(verdict) != 1);
  }
  if (judged && (affected || passes))
    strings_add(judge_arena(judge), affected ? &group->affected : &group->unaffected,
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
  EACH (group, groups)
    if (can_rerun(group))
      add_release(arena, &releases[group->program->setup->compiler->tool],
                  group->program->setup->compiler);
  for (int judged = 0; judged < 2; judged++) {
    EACH (group, groups)
      if (can_rerun(group))
        EACH (compiler, releases[group->program->setup->compiler->tool])
          try_release(judge, group, *compiler, judged);
    judge_run(judge);
  }
  return NULL;
}
