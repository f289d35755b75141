#include "harness/triage/summary.h"

#include "harness/output/markdown.h"

// GitHub takes a megabyte for a summary.
enum { MOST_ROWS = 200 };

static const char *known_as(Arena *arena, const Group *group) {
  if (!group->corpus)
    return group->accepted ? "accepted" : "no";
  return arena_printf(arena, "%s%s%s%s", group->is_back ? "**is back:** " : "",
                      as_markdown(arena, group->corpus), group->public_report ? ", " : "",
                      group->public_report ?: "");
}

static const char *reached_from_ir(const Example *example) {
  if (example->sought_ir)
    return example->ir ? "yes" : "none found";
  return strcmp(example->extension, "ll") ? "" : "yes";
}

static bool is_under(const Group *group, Status status) {
  return group->status == status && (status || group_fails(group));
}

static uint32_t count_of(Groups groups, Status status) {
  uint32_t count = 0;
  EACH (group, groups)
    count += is_under(group, status);
  return count;
}

static void print_table(FILE *out, Arena *arena, const char *heading, Groups groups,
                        Status status) {
  uint32_t count = count_of(groups, status), shown = 0;
  bool fails = status < STATUS_FIXED;
  if (count)
    fprintf(out, "\n### %s\n\n| Group | Failure |%s\n| --- | --- |%s\n", heading,
            fails ? " Cases | From IR | Known |" : "", fails ? " --- | --- | --- |" : "");
  EACH (group, groups) {
    if (!is_under(group, status) || shown++ >= MOST_ROWS)
      continue;
    fprintf(out, "| `%s` | %s |", group->id, as_markdown(arena, group_title(arena, group)));
    if (fails)
      fprintf(out, " %u | %s | %s |", group->members.count, reached_from_ir(group_example(group)),
              known_as(arena, group));
    fputc('\n', out);
  }
  if (count > MOST_ROWS)
    fprintf(out, "\n%u more are left out.\n", count - MOST_ROWS);
}

void print_summary(FILE *out, Arena *arena, Groups groups, bool compared) {
  if (compared)
    fprintf(out, "## lowproof: %u new, %u fixed, %u still failing\n", count_of(groups, STATUS_NEW),
            count_of(groups, STATUS_FIXED), count_of(groups, STATUS_OLD));
  else
    fprintf(out, "## lowproof: %u failing\n", count_of(groups, STATUS_NONE));
  print_table(out, arena, "Failing", groups, STATUS_NONE);
  print_table(out, arena, "New", groups, STATUS_NEW);
  print_table(out, arena, "Fixed", groups, STATUS_FIXED);
  print_table(out, arena, "Neither failing nor shown to be fixed", groups, STATUS_UNDECIDED);
  print_table(out, arena, "Still failing", groups, STATUS_OLD);
  EACH (group, groups)
    if (group->class == CLASS_NOT_CHECKED && !group->status)
      fprintf(out, "\n%s (`%s`, of %u)\n", as_markdown(arena, group_title(arena, group)), group->id,
              group->members.count);
}
