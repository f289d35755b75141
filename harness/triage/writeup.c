#include "harness/triage/writeup.h"

#include "harness/output/json.h"
#include "harness/output/markdown.h"
#include "harness/output/terminal.h"
#include "harness/run/process.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

const char *group_path(Arena *arena, const Group *group, const char *out, const char *name) {
  return arena_printf(arena, "%s/%s/%s", out, group->id, name);
}

const char *reproducer_name(Arena *arena, const Group *group) {
  return arena_printf(arena, "reproducer.%s", group->extension);
}

static void print_block(FILE *out, const char *heading, const char *text) {
  fprintf(out, "\n## %s\n\n", heading);
  print_fenced(out, text);
}

static const char *evidence(Arena *arena, const Case *item) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  const Counterexample *shown = item->result.counterexample;
  if (item->result.reason)
    fprintf(out, "%s\n", printable(arena, item->result.reason));
  EACH (frame, item->frames)
    fprintf(out, "  in %s\n", printable(arena, *frame));
  if (shown) {
    print_counterexample(out, shown);
    print_trace(out, "before", shown->before);
  }
  fclose(out);
  const char *copy = arena_strdup(arena, text);
  free(text);
  return copy;
}

static const char *list_or_none(Arena *arena, Strings list) {
  return list.count ? as_markdown(arena, words_join(arena, list, ", ")) : "none";
}

static const char *commands_for(Arena *arena, const Group *group) {
  const char *name = reproducer_name(arena, group);
  if (!group->program)
    return arena_printf(arena, "lowproof %s %s", group->item.lowering ? "triage" : "prove", name);
  const Setup *setup = group->program->setup;
  return arena_printf(arena, "%s %s %s -o -\nlowproof prove %s%s", tool_name(setup->compiler->tool),
                      words_quote(arena, setup->flags), name,
                      setup->strict_poison ? "--strict-poison " : "", name);
}

static void print_report(FILE *out, Arena *arena, const Group *group) {
  enum { MEMBERS_SHOWN = 10 };
  const Case *item = &group->item;
  fprintf(out, "# %s\n\n", as_markdown(arena, group_title(arena, group)));
  fprintf(out, "Found by lowproof and %s. Nothing ran on hardware.\n\n",
          group->class < CLASS_FLAKY ? "confirmed by replay" : "not confirmed by replay");
  if (item->compiler)
    fprintf(out, "- Replayed with: %s\n- Affected: %s\n- Not affected: %s\n",
            as_markdown(arena, item->compiler->label), list_or_none(arena, group->affected),
            list_or_none(arena, group->unaffected));
  if (group->opcodes.count)
    fprintf(out, "- Reached through: %s\n", list_or_none(arena, group->opcodes));
  EACH (assumption, item->result.assumes)
    fprintf(out, "- Assumes: %s\n", as_markdown(arena, *assumption));
  if (group->corpus)
    fprintf(out, "- Same cause as lowproof's %s\n", group->corpus);
  fprintf(out, "- Group %s, of %u\n", group->id, group->members.count);
  print_block(out, "Command", commands_for(arena, group));
  if (!item->lowering)
    print_block(out, "Input", group->content);
  if (*evidence(arena, item))
    print_block(out, item->result.counterexample ? "Expected and actual values" : "What happens",
                evidence(arena, item));
  const char *pass = as_markdown(arena, group->cause.pass);
  if (item->blame.before)
    print_block(out, arena_printf(arena, "Before %s", pass), item->blame.before);
  if (item->blame.after)
    print_block(out, arena_printf(arena, "After %s", pass), item->blame.after);
  Strings first = {group->members.items, MIN(group->members.count, MEMBERS_SHOWN), 0};
  print_block(out, "Seen in", words_join(arena, first, "\n"));
}

static const char *report_of(Arena *arena, const Group *group) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  print_report(out, arena, group);
  fclose(out);
  const char *copy = arena_strdup(arena, text);
  free(text);
  return copy;
}

static const char *bisect_script(Arena *arena, const Group *group) {
  const Setup *setup = group->program->setup;
  const char *tool = tool_name(setup->compiler->tool);
  return arena_printf(
      arena,
      "#!/bin/sh\n"
      "# In an LLVM checkout: git bisect run /path/to/bisect.sh [BUILD-FOLDER]\n"
      "# Exits 1 where the fault is present, 0 where it is not, and 125 where that cannot be "
      "told.\n"
      "build=${1:-build}\n"
      "if [ -f \"$build/CMakeCache.txt\" ]; then\n"
      "  cmake --build \"$build\" --target %s || exit 125\n"
      "fi\n"
      "result=$(lowproof prove --json%s --%s \"$build/bin/%s\" \"$(dirname \"$0\")/%s\")\n"
      "case $result in\n"
      "*'\"verdict\":\"%s\"'*) exit 1 ;;\n"
      "*'\"verdict\":\"proved\"'* | *'\"verdict\":\"unchanged\"'* | *'\"verdict\":\"tested\"'*) "
      "exit 0 ;;\n"
      "*) exit 125 ;;\n"
      "esac\n",
      tool, setup->strict_poison ? " --strict-poison" : "", tool, tool,
      reproducer_name(arena, group), verdict_name(group->item.result.verdict));
}

typedef struct {
  Arena *arena;
  const char *folder;
  GString *sums; // of all that triage ever wrote in the folder
  Strings *kept;
} Writer;

// A file that triage did not write just so is the user's. The new one goes beside it.
static bool write_file(Writer *writer, const char *name, const char *content, size_t size, int mode,
                       GError **error) {
  g_autofree char *sum =
      g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)content, size);
  if (!strstr(writer->sums->str, sum))
    g_string_append_printf(writer->sums, "%s\n", sum);
  const char *path = arena_printf(writer->arena, "%s%s", writer->folder, name);
  for (; g_file_test(path, G_FILE_TEST_EXISTS);
       path = arena_printf(writer->arena, "%s.new", path)) {
    g_autofree char *present = NULL;
    size_t length;
    if (!g_file_get_contents(path, &present, &length, error))
      return false;
    g_autofree char *own =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)present, length);
    if (strstr(writer->sums->str, own))
      break;
    PUSH(writer->arena, *writer->kept, path);
  }
  return g_file_set_contents_full(path, content, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT, mode,
                                  error);
}

const char *group_write(Arena *arena, const Group *group, const char *out, Strings *kept) {
  const char *folder = group_path(arena, group, out, "");
  if (g_mkdir_with_parents(folder, 0777))
    return arena_printf(arena, "cannot make %s: %s", folder, g_strerror(errno));
  const char *ledger = group_path(arena, group, out, ".written");
  g_autofree char *earlier = NULL;
  g_file_get_contents(ledger, &earlier, NULL, NULL);
  g_autoptr(GString) sums = g_string_new(earlier);
  Writer writer = {arena, folder, sums, kept};
  const char *report = report_of(arena, group);
  const char *script =
      group->program && group->class < CLASS_FLAKY ? bisect_script(arena, group) : NULL;
  g_autoptr(GError) error = NULL;
  bool written =
      write_file(&writer, reproducer_name(arena, group), group->content, group->size, 0666,
                 &error) &&
      write_file(&writer, "report.md", report, strlen(report), 0666, &error) &&
      (!script || write_file(&writer, "bisect.sh", script, strlen(script), 0777, &error)) &&
      g_file_set_contents(ledger, sums->str, -1, &error);
  return written ? NULL : arena_strdup(arena, error->message);
}

json_t *json_from_group(Arena *arena, const Group *group, const char *out) {
  const Case *item = &group->item;
  const Result *result = &item->result;
  return json_pack(
      "{ss ss ss so so so so si so so so so sb so* so* so* so* so* so*}", "id", group->id,
      "verdict", verdict_name(result->verdict), "class", class_name(group->class), "title",
      json_from_text(group_title(arena, group)), "opcode", json_from_text(group->cause.opcode),
      "opcodes", json_from_strings(group->opcodes), "pass", json_from_text(group->cause.pass),
      "count", (int)group->members.count, "reproducer",
      json_from_text(group_path(arena, group, out, reproducer_name(arena, group))), "report",
      json_from_text(group_path(arena, group, out, "report.md")), "affected",
      json_from_strings(group->affected), "unaffected", json_from_strings(group->unaffected),
      "known", group->known, "corpus", json_from_text(group->corpus), "kind",
      json_from_text(result->kind), "reason", json_from_text(result->reason), "lowering",
      json_from_text(item->lowering), "counterexample",
      result->counterexample ? json_from_counterexample(result->counterexample) : NULL, "members",
      json_from_strings(group->members));
}
