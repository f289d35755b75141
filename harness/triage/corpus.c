// Marks the groups whose cause is one of the known bugs. Those are triaged too, with the same
// compiler, so that their causes can be compared.
#include "harness/read/run_line.h"
#include "harness/run/flags.h"
#include "harness/run/split.h"
#include "harness/triage/groups.h"
#include "model/base/embedded.h"

#include <glib.h>
#include <string.h>

extern const EmbeddedFile known_bugs[];

// The verdict that index.tsv gives the file, followed by the rest of its row.
static const char *row_of(Arena *arena, const char *path) {
  const char *wanted = arena_printf(arena, "\n%s\t", strrchr(path, '/') + 1);
  for (const EmbeddedFile *file = known_bugs; file->path; file++) {
    const char *row = g_str_has_suffix(file->path, ".tsv") ? strstr(file->text, wanted) : NULL;
    if (row)
      return arena_strndup(arena, row + strlen(wanted), strcspn(row + strlen(wanted), "\n"));
  }
  return NULL;
}

static const Compiler *compiler_of_like_group(Groups groups, const EmbeddedFile *bug,
                                              const char *row) {
  EACH (group, groups)
    if (group->program && starts_with(row, verdict_name(group->item.result.verdict)) &&
        !strcmp(group->extension, strrchr(bug->path, '.') + 1))
      EACH (opcode, group->opcodes)
        if (strstr(bug->text, *opcode))
          return group->program->setup->compiler;
  return NULL;
}

static Sample sample_of(Judge *judge, const EmbeddedFile *bug, const char *row,
                        const Compiler *compiler) {
  Arena *arena = judge_arena(judge);
  Strings words = read_run_lines(arena, bug->text).items[0].commands.items[0].words;
  Setup setup = {compiler,
                 flags_from_words(arena, (Strings){words.items + 1, words.count - 1, 0}, NULL),
                 strstr(row, "--strict-poison"), QUICK_COMPILE_SECONDS};
  const char *function = split_module(arena, bug->text).functions.items[0].name;
  return (Sample){.origin = bug->path,
                  .program = judge_program(judge, judge_setup(judge, setup),
                                           strchr(bug->text, '\n') + 1, function)};
}

void groups_mark_corpus(Judge *judge, Groups groups) {
  Arena *arena = judge_arena(judge);
  Samples samples = {0};
  for (const EmbeddedFile *bug = known_bugs; bug->path; bug++) {
    const char *row = row_of(arena, bug->path);
    const Compiler *compiler = row ? compiler_of_like_group(groups, bug, row) : NULL;
    if (compiler)
      PUSH(arena, samples, sample_of(judge, bug, row, compiler));
  }
  judge_run(judge);
  const char *ignored = NULL;
  Groups bugs = groups_form(judge, samples, NULL, &ignored);
  EACH (group, groups)
    EACH (bug, bugs)
      if (!group->corpus && group->class < CLASS_FLAKY && same_cause(&group->cause, &bug->cause))
        group->corpus = bug->members.items[0];
}
