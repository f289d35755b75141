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

static int report_groups(const Arguments *arguments, Groups groups) {
  Arena *arena = arguments->arena;
  const char *out =
      argument_given(arguments, "out") ? argument_text(arguments, "out") : "lowproof-triage";
  unsigned open = 0;
  EACH (group, groups) {
    const char *error = group_write(arena, group, out);
    if (error)
      return command_error("%s", error);
    if (argument_given(arguments, "json"))
      json_print_line(stdout, json_from_group(arena, group, out));
    else
      print_group(arena, group, out);
    open += group->class != CLASS_NO_LONGER_FAILING && !group->known;
  }
  fflush(stdout);
  fprintf(stderr, "groups: %u, of which %u fail and are not known\n", groups.count, open);
  return open ? EXIT_FOUND : 0;
}

static int run_triage(const Arguments *arguments) {
  if (!arguments->operands.count)
    return usage_error(arguments, "give a campaign folder, crash files or failing tests");
  Judge *judge = judge_from_arguments(arguments);
  Groups groups;
  int code =
      triage_arguments(arguments, judge, &groups) ? report_groups(arguments, groups) : EXIT_ERROR;
  judge_free(judge);
  return code;
}

const Command command_triage = {
    .name = "triage",
    .summary = "reduce failures, group them by cause and write bug reports",
    .usage = "[OPTIONS] DIR|FILE...",
    .description =
        "Takes campaign folders, the --out folders of `lowproof fuzz`, crash files of\n"
        "libFuzzer and AFL++, and failing .mir and .ll files. Replays and reduces each\n"
        "failure, groups them by cause, and tries each group on every llc on PATH. Each\n"
        "group gets a folder with a reproducer, a Markdown report and a bisect script.\n"
        "\n"
        "Exits 1 if a group still fails and is not known, 2 on an error, and else 0.",
    .examples = "lowproof triage night --out reports\n"
                "lowproof triage failing.mir --llc build/bin/llc --json",
    .options = (const Option[]){{"out", OPTION_TEXT, "DIR",
                                 "where the reports go (default: lowproof-triage)"},
                                OPTIONS_TRIAGE,
                                OPTION_JSON,
                                {0}},
    .run = run_triage,
};
