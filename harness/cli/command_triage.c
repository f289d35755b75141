// lowproof triage: groups failures by cause and writes a report for each.
#include "harness/cli/triage_options.h"
#include "harness/output/json.h"
#include "harness/output/terminal.h"
#include "harness/run/process.h"
#include "harness/triage/writeup.h"

static void print_group(Arena *arena, const Group *group, const char *out) {
  printf("%s  %s\n", group->id, printable(arena, group_title(arena, group)));
  printf("  count       %u%s\n", group->members.count, group->known ? " (known)" : "");
  const struct {
    const char *label;
    Strings list;
  } lists[] = {{"opcodes", group->opcodes},
               {"affected", group->affected},
               {"unaffected", group->unaffected}};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    if (lists[i].list.count)
      printf("  %-10s  %s\n", lists[i].label,
             printable(arena, words_join(arena, lists[i].list, " ")));
  if (group->corpus)
    printf("  same as     %s\n", group->corpus);
  printf("  report      %s\n", printable(arena, group_path(arena, group, out, "report.md")));
}

static const char *write_known(Arena *arena, const KnownFiles *known, Groups groups) {
  Strings rules = {0};
  EACH (group, groups)
    if (group->class < CLASS_NOT_CHECKED &&
        !known_accepts(known->written, &(Failure){.id = group->id}))
      PUSH(arena, rules, known_rule(arena, &(Failure){.id = group->id}));
  return known_append(arena, known->path, rules);
}

static int report_groups(const Arguments *arguments, const KnownFiles *known, Groups groups) {
  Arena *arena = arguments->arena;
  const char *out = argument_text(arguments, "out") ?: "lowproof-triage";
  unsigned open = 0, unchecked = 0;
  Strings kept = {0};
  EACH (group, groups) {
    const char *error = group_write(arena, group, out, &kept);
    if (error)
      return command_error("%s", error);
    if (argument_given(arguments, "json"))
      json_print_line(stdout, json_from_group(arena, group, out));
    else
      print_group(arena, group, out);
    open += group->class < CLASS_NOT_CHECKED && !group->known;
    unchecked += group->class == CLASS_NOT_CHECKED && !group->known;
  }
  fflush(stdout);
  EACH (path, kept)
    fprintf(stderr, "kept your %1$s; see %1$s.new\n", printable(arena, *path));
  fprintf(stderr, "groups: %u, of which %u fail and are not known", groups.count, open);
  fprintf(stderr, unchecked ? ", and %u could not be checked\n" : "\n", unchecked);
  const char *error = known->path ? write_known(arena, known, groups) : NULL;
  if (error)
    return command_error("%s", error);
  return open ? EXIT_FOUND : unchecked ? EXIT_UNPROVED : 0;
}

static int run_triage(const Arguments *arguments) {
  if (!arguments->operands.count)
    return usage_error(arguments, "give a campaign folder, crash files or failing tests");
  KnownFiles known;
  if (!known_from_arguments(arguments, &known))
    return EXIT_ERROR;
  Judge *judge = judge_from_arguments(arguments);
  Groups groups;
  int code = triage_arguments(arguments, judge, known.accepted, &groups)
                 ? report_groups(arguments, &known, groups)
                 : EXIT_ERROR;
  judge_free(judge);
  return code;
}

const Command command_triage = {
    .name = "triage",
    .summary = "reduce failures, group them by cause and write bug reports",
    .usage = "[OPTIONS] DIR|FILE...\n"
             "[OPTIONS] FILE -- FLAGS...",
    .description =
        "Takes campaign folders, the --out folders of `lowproof fuzz`, crash files of\n"
        "libFuzzer and AFL++, and failing .mir, .ll and .bc files. Reduces each\n"
        "failure, groups them by cause, and tries each group on every llc on PATH. Each\n"
        "group gets a folder with a reproducer, a Markdown report and a bisect script.\n"
        "\n"
        "Exits 1 if a group still fails and is not known, 3 if one could not be checked,\n"
        "2 on an error, and else 0.",
    .examples = "lowproof triage night --out reports\n"
                "lowproof triage program.bc -- -O2 -global-isel\n"
                "lowproof triage failing.mir --llc build/bin/llc --json",
    .options = (const Option[]){{"out", OPTION_TEXT, "DIR",
                                 "where the reports go (default: lowproof-triage)"},
                                OPTIONS_TRIAGE,
                                OPTION_WRITE_KNOWN,
                                OPTION_JSON,
                                {0}},
    .takes_rest = true,
    .run = run_triage,
};
