// The steps of triage, in order.
#include "harness/triage/groups.h"
#include "harness/triage/previous.h"

#include <stdlib.h>
#include <string.h>

const char *class_name(FailureClass class) {
  static const char *const names[] = {
      "wrong value", "undefined result", "invalid output",   "crash", "hang", "sanitizer report",
      "flaky",       "not checked",      "no longer failing"};
  return names[class];
}

const char *status_name(Status status) {
  static const char *const names[] = {NULL, "new", "old", "fixed", "undecided"};
  return names[status];
}

const char *example_harm(const Example *example) {
  static const char *const names[] = {
      [HARM_NAN] = "quieted or other NaN", [HARM_ZERO_SIGN] = "sign of zero",
      [HARM_FLOAT] = "wrong float",        [HARM_EFFECT] = "wrong effect",
      [HARM_MEMORY] = "wrong memory",      [HARM_INTEGER] = "wrong integer"};
  return names[case_harm(&example->item)];
}

const char *example_title(Arena *arena, const Group *group, const Example *example) {
  const Case *item = &example->item;
  const Cause *cause = &example->cause;
  if (!group_fails(group) && group->earlier)
    return group->earlier->title;
  if (group->class == CLASS_NO_LONGER_FAILING)
    return "No longer failing";
  if (group->class == CLASS_NOT_CHECKED)
    return arena_printf(arena, "Not checked: %s",
                        item->result.reason ?: verdict_name(item->result.verdict));
  const char *what = group->class == CLASS_WRONG_VALUE ? example_harm(example) : NULL;
  what = what ?: class_name(group->class);
  if (!example->program)
    return arena_printf(arena, "%s in %s %s%s%s", what,
                        item->lowering ? item->lowering : item->file, item->function,
                        *item->config ? ", " : "", item->config);
  const char *cpu = item->options.cpu;
  return arena_printf(arena, "%s for %s (%s%s%s, %s)", what, cause->name,
                      item->options.triple ? item->options.triple : "unknown target",
                      cpu ? " " : "", cpu ? cpu : "", cause->pass);
}

// A C model's outputs have no types.
static int weight_of(const Group *group) {
  return (int)(case_harm(&group_example(group)->item) ?: HARM_FLOAT);
}

static int compare_groups(const void *a, const void *b) {
  const Group *x = a, *y = b;
  if (x->class != y->class)
    return x->class < y->class ? -1 : 1;
  if (weight_of(x) != weight_of(y))
    return weight_of(y) - weight_of(x);
  if (x->members.count != y->members.count)
    return x->members.count > y->members.count ? -1 : 1;
  return strcmp(x->id, y->id);
}

static void say(Judge *judge, const TriageOptions *options, const char *format, uint32_t count) {
  if (options->say && count)
    options->say(arena_printf(judge_arena(judge), format, count));
}

Groups triage(Judge *judge, const TriageOptions *options, Diagnostic *error) {
  Earliers earliers = previous_read(judge_arena(judge), options->previous, error);
  Samples samples = samples_gather(judge, options, earliers, error);
  say(judge, options, "replayed %u; reducing", samples.count);
  Groups groups = groups_form(judge, samples, options->known, &error->message);
  say(judge, options, "grouped into %u; confirming", groups.count);
  if (!error->message)
    error->message = groups_confirm(judge, groups);
  if (!error->message) {
    groups = groups_mark_corpus(judge, groups);
    groups_seek_ir(judge, groups);
  }
  if (options->previous)
    previous_compare(&groups, earliers);
  if (!options->skip_versions && !error->message)
    error->message = groups_try_versions(judge, groups, options);
  if (error->message || !groups.count)
    return (Groups){0};
  qsort(groups.items, groups.count, sizeof(Group), compare_groups);
  return groups;
}
