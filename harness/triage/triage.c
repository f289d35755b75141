// The steps of triage, in order.
#include "harness/triage/groups.h"

#include <stdlib.h>
#include <string.h>

const char *class_name(FailureClass class) {
  static const char *const names[] = {
      "wrong value", "undefined result", "invalid output",   "crash", "hang", "sanitizer report",
      "flaky",       "not checked",      "no longer failing"};
  return names[class];
}

const char *group_title(Arena *arena, const Group *group) {
  const Case *item = &group->item;
  const Cause *cause = &group->cause;
  if (group->class == CLASS_NO_LONGER_FAILING)
    return "No longer failing";
  if (group->class == CLASS_NOT_CHECKED)
    return arena_printf(arena, "Not checked: %s",
                        item->result.reason ?: verdict_name(item->result.verdict));
  if (!group->program)
    return arena_printf(arena, "%s in %s %s%s%s", class_name(group->class),
                        item->lowering ? item->lowering : item->file, item->function,
                        *item->config ? ", " : "", item->config);
  const char *cpu = item->options.cpu;
  return arena_printf(arena, "%s for %s%s%s (%s%s%s, %s)", class_name(group->class),
                      *cause->opcode ? cause->opcode : "a copy", *cause->type ? " " : "",
                      cause->type, item->options.triple ? item->options.triple : "unknown target",
                      cpu ? " " : "", cpu ? cpu : "", cause->pass);
}

static int compare_groups(const void *a, const void *b) {
  const Group *x = a, *y = b;
  if (x->class != y->class)
    return x->class < y->class ? -1 : 1;
  if (x->members.count != y->members.count)
    return x->members.count > y->members.count ? -1 : 1;
  return strcmp(x->id, y->id);
}

static void say(Judge *judge, const TriageOptions *options, const char *format, uint32_t count) {
  if (options->say && count)
    options->say(arena_printf(judge_arena(judge), format, count));
}

Groups triage(Judge *judge, const TriageOptions *options, Diagnostic *error) {
  Samples samples = samples_gather(judge, options, error);
  say(judge, options, "replayed %u; reducing", samples.count);
  Groups groups = groups_form(judge, samples, options->known, &error->message);
  say(judge, options, "grouped into %u; confirming", groups.count);
  if (!error->message)
    error->message = groups_confirm(judge, groups);
  groups_mark_corpus(judge, groups);
  if (!options->skip_versions && !error->message)
    error->message = groups_try_versions(judge, groups, options);
  if (error->message || !groups.count)
    return (Groups){0};
  qsort(groups.items, groups.count, sizeof(Group), compare_groups);
  return groups;
}
