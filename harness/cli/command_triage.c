// lowproof triage: groups failures by cause and writes a report for each.
#include "harness/cli/triage_options.h"
#include "harness/output/json.h"
#include "harness/output/terminal.h"
#include "harness/run/process.h"
#include "harness/triage/summary.h"
#include "harness/triage/writeup.h"

static void print_group(Arena *arena, const Group *group, const char *out) {
  printf("%s  %s\n", group->id, printable(arena, group_title(arena, group)));
  const Example *example = group_example(group);
  if (group->status)
    printf("  status      %s\n", status_name(group->status));
  printf("  count       %u%s\n", group->members.count, group_is_known(group) ? " (known)" : "");
  const struct {
    const char *label;
    Strings list;
  } lists[] = {{"opcodes", group->opcodes},
               {"affected", example->affected},
               {"unaffected", example->unaffected}};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    if (lists[i].list.count)
      printf("  %-10s  %s\n", lists[i].label,
             printable(arena, words_join(arena, lists[i].list, " ")));
  if (group->corpus)
    printf("  same as     %s%s\n", group->corpus, group->is_back ? ", which is back" : "");
  if (group->public_report)
    printf("  reported    %s\n", group->public_report);
  if (example->sought_ir)
    printf("  from IR     %s\n",
           example->ir ? printable(arena, group_path(arena, group, out, "reproducer.ll"))
                       : "none found");
  printf("  report      %s\n", printable(arena, group_path(arena, group, out, "report.md")));
}

static const char *write_known(Arena *arena, const KnownFiles *known, Groups groups) {
  Strings rules = {0};
  EACH (group, groups)
    if (group_fails(group) && !known_accepts(known->written, &(Failure){.id = group->id}))
      PUSH(arena, rules, known_rule(arena, &(Failure){.id = group->id}));
  return known_append(arena, known->path, rules);
}

// A bug of corpus/bugs is still a bug, so by itself it does not make a run pass.
static bool is_open(const Group *group) {
  if (group->status)
    return group->status == STATUS_NEW && !group_is_known(group);
  return group_fails(group) && !group->accepted;
}

static int report_groups(const Arguments *arguments, const KnownFiles *known, Groups groups) {
  Arena *arena = arguments->arena;
  const char *out = argument_text(arguments, "out") ?: "lowproof-triage";
  unsigned open = 0, unknown = 0, unchecked = 0;
  bool markdown = argument_given(arguments, "markdown");
  Strings kept = {0};
  EACH (group, groups) {
    const char *error = group_write(arena, group, out, &kept);
    if (error)
      return command_error("%s", error);
    if (argument_given(arguments, "json"))
      json_print_line(stdout, json_from_group(arena, group, out));
    else if (!markdown)
      print_group(arena, group, out);
    open += is_open(group);
    unknown += group_fails(group) && !group_is_known(group);
    unchecked += group->class == CLASS_NOT_CHECKED && !group->accepted;
  }
  if (markdown)
    print_summary(stdout, arena, groups, argument_given(arguments, "previous"));
  fflush(stdout);
  EACH (path, kept)
    fprintf(stderr, "kept your %1$s; see %1$s.new\n", printable(arena, *path));
  fprintf(stderr, "groups: %u, of which %u fail and are not known", groups.count, unknown);
  fprintf(stderr, unchecked ? ", and %u could not be checked\n" : "\n", unchecked);
  const char *error = known->path ? write_known(arena, known, groups) : NULL;
  if (error)
    return command_error("%s", error);
  return open ? EXIT_FOUND : unchecked ? EXIT_UNPROVED : 0;
}

static int run_triage(const Arguments *arguments) {
  if (!arguments->operands.count)
    return usage_error(arguments, "give a campaign folder, crash files or failing tests");
  if (argument_given(arguments, "json") && argument_given(arguments, "markdown"))
    return usage_error(arguments, "give --json or --markdown, not both");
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
        "Exits 1 if a group still fails and is not accepted, or with --previous, if one\n"
        "is new and not known; 3 if one could not be checked, 2 on an error, and else 0.",
    .examples = "lowproof triage night --out reports\n"
                "lowproof triage night --out tuesday --previous monday --markdown\n"
                "lowproof triage program.bc -- -O2 -global-isel\n"
                "lowproof triage failing.mir --llc build/bin/llc --json",
    .options = (const Option[]){{"out", OPTION_TEXT, "DIR",
                                 "where the reports go (default: lowproof-triage)"},
                                OPTIONS_TRIAGE,
                                OPTION_WRITE_KNOWN,
                                OPTION_JSON,
                                {"markdown", OPTION_FLAG, NULL, "print a summary in Markdown"},
                                {0}},
    .takes_rest = true,
    .run = run_triage,
};
