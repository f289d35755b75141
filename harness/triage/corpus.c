// Marks the groups whose cause is one of the known bugs. Those are run too, with the same compiler,
// so that their causes can be compared.
#include "harness/read/read.h"
#include "harness/read/run_line.h"
#include "harness/run/flags.h"
#include "harness/run/process.h"
#include "harness/run/split.h"
#include "harness/triage/groups.h"
#include "harness/triage/kin.h"
#include "harness/triage/opcodes.h"
#include "model/base/embedded.h"

#include <glib.h>
#include <stdlib.h>

extern const EmbeddedFile known_bugs[];

enum { FILE_NAME, VERDICT, BAD, GOOD, FLAGS, REPORT, COLUMNS }; // of index.tsv

typedef struct {
  const EmbeddedFile *file;
  const char *row[COLUMNS];
  Tool tool;
  Strings flags;
  const Function *function;
} Bug;

static const EmbeddedFile *file_named(const char *name) {
  for (const EmbeddedFile *file = known_bugs; file->path; file++)
    if (!strcmp(strrchr(file->path, '/') + 1, name))
      return file;
  return NULL;
}

// Its function is NULL if the line is no row.
static Bug bug_of(Arena *arena, const char *line) {
  Bug bug = {0};
  for (int i = 0; i < COLUMNS; i++) {
    size_t length = strcspn(line, "\t");
    bug.row[i] = length ? arena_strndup(arena, line, length) : "-";
    line += length + (line[length] == '\t');
  }
  if (!(bug.file = file_named(bug.row[FILE_NAME])))
    return bug;
  Strings words = read_run_lines(arena, bug.file->text).items[0].commands.items[0].words;
  bug.tool = strcmp(words.items[0], "opt") ? TOOL_LLC : TOOL_OPT;
  bug.flags = flags_from_words(arena, (Strings){words.items + 1, words.count - 1, 0}, NULL);
  Diagnostic error = {0};
  const Module *module = read_module(arena, bug.file->path, bug.file->text,
                                     flags_target(arena, bug.flags).triple, &error);
  bug.function = module ? module->functions.items : NULL;
  return bug;
}

// A fault of machine code may go by its rule or its type, and a crash or a hang by its place,
// whatever the operation. So the bug is asked what its sign would be if it failed in that way.
static bool may_share_sign(Arena *arena, const Bug *bug, const Example *example) {
  if (!flags_reach_assembly(example->item.flags) || !flags_reach_assembly(bug->flags) ||
      !starts_with(flags_target(arena, bug->flags).triple ?: "", example->cause.architecture))
    return false;
  if (strstr(example->cause.sign, "misaligned") && !function_count(bug->function, "G_LOAD") &&
      !function_count(bug->function, "G_STORE"))
    return false;
  Case supposed = example->item;
  supposed.before = bug->function;
  supposed.flags = bug->flags;
  return !strcmp(cause_of(arena, &supposed).sign, example->cause.sign);
}

// A cheap test of whether the bug is worth running.
static bool is_like(Arena *arena, const Bug *bug, const Group *group) {
  if (group->class >= CLASS_FLAKY || !group_example(group)->program ||
      strcmp(bug->row[VERDICT], verdict_name(group_example(group)->item.result.verdict)) != 0)
    return false;
  if (may_share_sign(arena, bug, group_example(group)))
    return true;
  Strings own = source_families(arena, bug->function);
  EACH (suspect, group_example(group)->cause.suspects)
    if (own.count == 1 && !strcmp(*suspect, own.items[0]))
      return true;
  EACH (opcode, group->opcodes)
    EACH (family, own)
      if (!strcmp(opcode_family(arena, *opcode), *family))
        return true;
  return !own.count && !*group_example(group)->cause.opcode;
}

static Program *program_of(Judge *judge, const Bug *bug, const Compiler *compiler) {
  Arena *arena = judge_arena(judge);
  const char *ignored;
  if (compiler->tool != bug->tool &&
      !(compiler = compiler_find(arena, bug->tool, NULL, compiler->path, &ignored)))
    return NULL;
  Setup setup = {compiler, bug->flags, strstr(bug->row[FLAGS], "--strict-poison"),
                 strcmp(bug->row[VERDICT], "hang") ? QUICK_COMPILE_SECONDS : GLIMPSE_SECONDS};
  Program *program = judge_program(judge, judge_setup(judge, setup),
                                   without_comments(arena, bug->file->text), bug->function->name);
  program->alone = true;
  return program;
}

static unsigned long newest_up_to(const char *releases, unsigned major) {
  unsigned long newest = 0;
  g_auto(GStrv) list = g_strsplit(releases, ",", -1);
  for (char **release = list; *release; release++)
    if (strtoul(*release, NULL, 10) <= major)
      newest = MAX(newest, strtoul(*release, NULL, 10));
  return newest;
}

typedef struct {
  Group *group;
  Bug bug;
  Program *program;
  Program *as_kin; // under the group's flags, or NULL
} Comparison;

// Whether the pass matters, which takes many runs of the compiler to find.
static bool is_worth_blame(Arena *arena, const Comparison *pair) {
  bool is_worth = false;
  EACH (example, pair->group->examples) {
    Case item = pair->program->item;
    item.blame.pass = example->cause.pass;
    is_worth |= !strcmp(cause_of(arena, &item).sign, example->cause.sign) ||
                (example->cause.shape.count && item.after && item.after->is_assembly &&
                 starts_with(item.options.triple, example->cause.architecture));
  }
  return is_worth || !flags_reach_assembly(pair->bug.flags);
}

static void compare(Arena *arena, const Comparison *pair, bool closely) {
  Group *group = pair->group;
  const char *const *row = pair->bug.row;
  Cause cause = cause_of(arena, &pair->program->item);
  EACH (example, group->examples)
    if (!group->corpus &&
        (same_cause(&example->cause, &cause) || cause_covers(&cause, &example->cause) ||
         (!closely && cause_covers(&example->cause, &cause)) ||
         (pair->as_kin && may_be_kin(&example->cause, &cause) &&
          kin_confirms(arena, pair->as_kin, &group_example(group)->cause))) &&
        (!closely ||
         (example->cause.flags == cause.flags && !strcmp(example->cause.opcode, cause.opcode)))) {
      unsigned major = pair->program->setup->compiler->major;
      group->corpus = pair->bug.file->path;
      group->public_report = strcmp(row[REPORT], "-") ? row[REPORT] : NULL;
      group->is_back = newest_up_to(row[GOOD], major) > newest_up_to(row[BAD], major) &&
                       newest_up_to(row[BAD], major);
    }
}

static void absorb(Arena *arena, Group *group, const Group *other) {
  EACH (member, other->members)
    PUSH(arena, group->members, *member);
  EACH (opcode, other->opcodes)
    strings_add(arena, &group->opcodes, *opcode);
  words_sort(group->opcodes);
  EACH (example, other->examples) {
    bool is_new = true;
    EACH (own, group->examples)
      is_new &= g_strcmp0(own->target, example->target) != 0;
    if (is_new)
      PUSH(arena, group->examples, *example);
  }
  group->accepted &= other->accepted;
}

// Those that have the cause of one known bug are one group, unless people know both already.
static Groups joined_by_corpus(Arena *arena, Groups groups) {
  Groups joined = {0};
  EACH (group, groups) {
    Group *same = NULL;
    EACH (other, joined)
      if (group->corpus && other->corpus == group->corpus && !group->earlier)
        same = other;
    if (same)
      absorb(arena, same, group);
    else
      PUSH(arena, joined, *group);
  }
  return joined;
}

Groups groups_mark_corpus(Judge *judge, Groups groups) {
  Arena *arena = judge_arena(judge);
  LIST(Comparison) pairs = {0};
  Programs programs = {0};
  g_auto(GStrv) lines = g_strsplit(file_named("index.tsv")->text, "\n", -1);
  for (char **line = lines; *line && groups.count; line++) {
    Bug bug = bug_of(arena, *line);
    EACH (group, groups) {
      Program *program =
          bug.function && is_like(arena, &bug, group)
              ? program_of(judge, &bug, group_example(group)->program->setup->compiler)
              : NULL;
      if (program)
        PUSH(arena, pairs, {group, bug, program});
    }
  }
  judge_run(judge);
  uint32_t kept = 0;
  EACH (pair, pairs)
    if (is_worth_blame(arena, pair)) {
      PUSH(arena, programs, pair->program);
      pairs.items[kept++] = *pair;
    }
  pairs.count = kept;
  judge_blame_all(judge, programs);
  EACH (pair, pairs) {
    const Example *example = group_example(pair->group);
    Cause cause = cause_of(arena, &pair->program->item);
    if (may_be_kin(&example->cause, &cause))
      pair->as_kin = kin_trial(judge, pair->program, example->program);
  }
  judge_run(judge);
  // One lowering may have a fault with a flag or on one opcode of a family, and another without.
  for (int closely = 1; closely >= 0; closely--)
    EACH (pair, pairs)
      compare(arena, pair, closely);
  return joined_by_corpus(arena, groups);
}
