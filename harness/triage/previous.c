#include "harness/triage/previous.h"

#include "harness/run/listing.h"

#include <glib.h>
#include <jansson.h>

static Verdict failure_named(const char *name) {
  for (Verdict verdict = VERDICT_PROVED; verdict < VERDICT_COUNT; verdict++)
    if (verdict_exit_code(verdict) == 1 && !strcmp(name, verdict_name(verdict)))
      return verdict;
  return VERDICT_NONE;
}

static void read_group(Arena *arena, const char *folder, Earliers *earliers, Diagnostic *error) {
  const char *path = arena_printf(arena, "%s/" GROUP_FILE, folder);
  if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
    if (g_file_test(arena_printf(arena, "%s/report.md", folder), G_FILE_TEST_EXISTS))
      *error = (Diagnostic){folder, .message = "it has no " GROUP_FILE "; run that triage again"};
    return;
  }
  json_error_t problem;
  json_auto_t *group = json_load_file(path, 0, &problem);
  const char *id, *title, *verdict, *reproducer;
  json_t *members, *member;
  if (!group ||
      json_unpack_ex(group, &problem, 0, "{ss ss ss ss so}", "id", &id, "title", &title, "verdict",
                     &verdict, "reproducer", &reproducer, "members", &members)) {
    *error = (Diagnostic){path, MAX(problem.line, 0), .message = arena_strdup(arena, problem.text)};
    return;
  }
  // It becomes the name of a folder.
  if (!*id || id[strspn(id, G_CSET_DIGITS "abcdef")]) {
    *error = (Diagnostic){path, .message = "its id is not hexadecimal"};
    return;
  }
  g_autofree char *name = g_path_get_basename(reproducer);
  verdict = json_string_value(json_object_get(group, "was")) ?: verdict;
  Earlier earlier = {arena_strdup(arena, id), arena_strdup(arena, title), failure_named(verdict),
                     .reproducer = arena_printf(arena, "%s/%s", folder, name)};
  size_t i;
  json_array_foreach(members, i, member)
      PUSH(arena, earlier.members, arena_strdup(arena, json_string_value(member) ?: ""));
  if (earlier.verdict)
    PUSH(arena, *earliers, earlier);
}

Earliers previous_read(Arena *arena, const char *folder, Diagnostic *error) {
  Earliers earliers = {0};
  if (folder && !g_file_test(folder, G_FILE_TEST_IS_DIR))
    *error = (Diagnostic){folder, .message = "no such folder; --previous takes an earlier --out"};
  if (!folder || error->message)
    return earliers;
  Strings paths = listing_of(arena, folder, &error->message);
  EACH (path, paths)
    if (!error->message)
      read_group(arena, *path, &earliers, error);
  return earliers;
}

// A fix may mend the reproducer and leave other cases of the same cause.
static bool carries_on(const Group *group, const Earlier *earlier) {
  if (!group_fails(group))
    return false;
  EACH (member, group->members)
    EACH (origin, earlier->members)
      if (!strcmp(member->origin, *origin) &&
          group_example(group)->item.result.verdict == earlier->verdict)
        return true;
  return !strcmp(group->id, earlier->id);
}

void previous_compare(Groups *groups, Earliers earliers) {
  EACH (group, *groups)
    if (group_fails(group))
      group->status = group->earlier ? STATUS_OLD : STATUS_NEW;
    else if (group->earlier)
      group->status = group->class == CLASS_NOT_CHECKED ? STATUS_UNDECIDED : STATUS_FIXED;
  EACH (earlier, earliers) {
    bool goes_on = false;
    EACH (group, *groups)
      if (carries_on(group, earlier)) {
        group->status = STATUS_OLD;
        goes_on = true;
      }
    for (uint32_t i = groups->count; goes_on && i--;)
      if (groups->items[i].earlier == earlier && !group_fails(&groups->items[i]))
        groups->items[i] = groups->items[--groups->count];
  }
}
