#include "harness/triage/writeup.h"

#include "harness/output/json.h"
#include "harness/output/markdown.h"
#include "harness/output/terminal.h"
#include "harness/run/process.h"
#include "harness/triage/previous.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

const char *group_path(Arena *arena, const Group *group, const char *out, const char *name) {
  return arena_printf(arena, "%s/%s/%s", out, group->id, name);
}

#define STEM "reproducer"

// As the user would type it: by its name if PATH finds it so.
static const char *command_of(const Compiler *compiler) {
  const char *name = strrchr(compiler->path, '/') + 1;
  g_autofree char *found = g_find_program_in_path(name);
  return g_strcmp0(found, compiler->path) ? compiler->path : name;
}

static Reproducer program_reproducer(Arena *arena, const Program *program, const char *stem) {
  const Setup *setup = program->setup;
  const char *name = arena_printf(arena, "%s.%s", stem, program_is_mir(program) ? "mir" : "ll");
  const char *compiler = words_quote(arena, WORDS(arena, command_of(setup->compiler)));
  const char *content = program_file(arena, program);
  // LLVM 14 reads `ptr` only when asked to.
  bool asks = setup->compiler->major == 14 && !program_is_mir(program) &&
              g_regex_match_simple("[ (<]ptr\\b", content, G_REGEX_RAW, 0);
  const char *commands =
      arena_printf(arena, "%s %s%s %s -o -\nlowproof prove --%s %s %s%s", compiler,
                   words_quote(arena, setup->flags), asks ? " -opaque-pointers" : "", name,
                   tool_name(setup->compiler->tool), compiler,
                   setup->strict_poison ? "--strict-poison " : "", name);
  return (Reproducer){name, commands, content, strlen(content)};
}

Reproducer reproducer_of(Arena *arena, const Example *example, const char *stem) {
  if (example->program)
    return program_reproducer(arena, example->program, stem);
  const char *name = arena_printf(arena, "%s.%s", stem, example->extension);
  return (Reproducer){
      name,
      arena_printf(arena, "lowproof %s %s", example->item.lowering ? "triage" : "prove", name),
      example->content, example->size};
}

Reproducer ir_reproducer_of(Arena *arena, const Example *example, const char *stem) {
  return example->ir ? program_reproducer(arena, example->ir, stem) : (Reproducer){0};
}

const char *execution_of(Arena *arena, const Case *item) {
  const Result *result = &item->result;
  return result->executed ? arena_printf(arena, "%s, %s", result->executed, result->execution)
                          : NULL;
}

const char *reach_of(Arena *arena, const Example *example) {
  if (!example->ir)
    return example->sought_ir ? "No IR reproducer was found." : NULL;
  const Case *item = &example->ir->item;
  if (item->result.verdict != VERDICT_REFUTED)
    return "IR reaches this fault.";
  if (!item->after->is_assembly)
    return "IR reaches this fault, though its machine code was not shown to be wrong.";
  const char *run = execution_of(arena, item);
  return arena_printf(arena, "IR reaches this fault, and the machine code is wrong%s%s.",
                      run ? ": executed " : "", run ?: "");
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

static Strings origins_of(Arena *arena, const Group *group) {
  Strings origins = {0};
  EACH (member, group->members)
    PUSH(arena, origins, member->origin);
  return origins;
}

static void print_facts(FILE *out, Arena *arena, const Group *group) {
  const Example *example = group_example(group);
  const Case *item = &example->item;
  const char *run = execution_of(arena, item);
  fprintf(out, "Found by lowproof and %s. %s%s.\n\n",
          group->class < CLASS_FLAKY ? "confirmed by replay" : "not confirmed by replay",
          run ? "Executed " : "It was not executed", run ? as_markdown(arena, run) : "");
  if (item->compiler)
    fprintf(out, "- Replayed with: %s\n- Affected: %s\n- Not affected: %s\n",
            as_markdown(arena, item->compiler->label), list_or_none(arena, example->affected),
            list_or_none(arena, example->unaffected));
  if (group->opcodes.count)
    fprintf(out, "- Reached through: %s\n", list_or_none(arena, group->opcodes));
  if (example->sought_ir)
    fprintf(out, "- %s\n", as_markdown(arena, reach_of(arena, example)));
  EACH (assumption, item->result.assumes)
    fprintf(out, "- Assumes: %s\n", as_markdown(arena, *assumption));
  if (group->corpus)
    fprintf(out, "- Same cause as lowproof's %s%s\n", group->corpus,
            group->is_back ? ", which an earlier release had mended" : "");
  if (group->public_report)
    fprintf(out, "- Reported in %s\n", group->public_report);
  fprintf(out, "- Group %s, of %u\n", group->id, group->members.count);
}

static void print_report(FILE *out, Arena *arena, const Group *group) {
  enum { MEMBERS_SHOWN = 10 };
  const Example *example = group_example(group);
  const Case *item = &example->item;
  Reproducer own = reproducer_of(arena, example, STEM), ir = ir_reproducer_of(arena, example, STEM);
  fprintf(out, "# %s\n\n", as_markdown(arena, group_title(arena, group)));
  print_facts(out, arena, group);
  print_block(out, "Command", own.commands);
  if (!item->lowering)
    print_block(out, "Input", own.content);
  if (*evidence(arena, item))
    print_block(out, item->result.counterexample ? "Expected and actual values" : "What happens",
                evidence(arena, item));
  const char *pass = as_markdown(arena, example->cause.pass);
  if (item->blame.before)
    print_block(out, arena_printf(arena, "Before %s", pass), item->blame.before);
  if (item->blame.after)
    print_block(out, arena_printf(arena, "After %s", pass), item->blame.after);
  if (ir.name) {
    print_block(out, "Command for IR", ir.commands);
    print_block(out, "Input in IR", ir.content);
    print_block(out, "What happens to the IR", evidence(arena, &example->ir->item));
  }
  Strings first = origins_of(arena, group);
  first.count = MIN(first.count, MEMBERS_SHOWN);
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

static const char *bisect_script(Arena *arena, const Example *example) {
  const Setup *setup = example->program->setup;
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
      reproducer_of(arena, example, STEM).name, verdict_name(example->item.result.verdict));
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
  const Example *example = group_example(group);
  const char *script =
      example->program && group->class < CLASS_FLAKY ? bisect_script(arena, example) : NULL;
  Reproducer own = reproducer_of(arena, example, STEM), ir = ir_reproducer_of(arena, example, STEM);
  json_auto_t *object = json_from_group(arena, group, out);
  g_autofree char *json = json_dumps(object, JSON_INDENT(2));
  g_autoptr(GError) error = NULL;
  bool written =
      write_file(&writer, own.name, own.content, own.size, 0666, &error) &&
      (!ir.name || write_file(&writer, ir.name, ir.content, ir.size, 0666, &error)) &&
      write_file(&writer, "report.md", report, strlen(report), 0666, &error) &&
      write_file(&writer, GROUP_FILE, json, strlen(json), 0666, &error) &&
      (!script || write_file(&writer, "bisect.sh", script, strlen(script), 0777, &error)) &&
      g_file_set_contents(ledger, sums->str, -1, &error);
  return written ? NULL : arena_strdup(arena, error->message);
}

static json_t *path_or_null(Arena *arena, const Group *group, const char *out, const char *name) {
  return name ? json_from_text(group_path(arena, group, out, name)) : json_null();
}

json_t *json_from_group(Arena *arena, const Group *group, const char *out) {
  const Example *example = group_example(group);
  const Result *result = &example->item.result;
  const char *ir = ir_reproducer_of(arena, example, STEM).name;
  // clang-format off
  return json_pack("{ss ss ss so so so so si so so so so sb sb ss* ss* ss* so* so* so* ss* so* so* so* so* so}",
      "id", group->id,
      "verdict", verdict_name(result->verdict),
      "class", class_name(group->class),
      "title", json_from_text(group_title(arena, group)),
      "opcode", json_from_text(example->cause.opcode),
      "opcodes", json_from_strings(group->opcodes),
      "pass", json_from_text(example->cause.pass),
      "count", (int)group->members.count,
      "reproducer", path_or_null(arena, group, out, reproducer_of(arena, example, STEM).name),
      "report", path_or_null(arena, group, out, "report.md"),
      "affected", json_from_strings(example->affected),
      "unaffected", json_from_strings(example->unaffected),
      "known", group_is_known(group),
      "accepted", group->accepted,
      "harm", example_harm(example),
      "status", status_name(group->status),
      "was", group->status == STATUS_UNDECIDED ? verdict_name(group->earlier->verdict) : NULL,
      "ir_reproducer", example->sought_ir ? path_or_null(arena, group, out, ir) : NULL,
      "corpus", json_from_text(group->corpus),
      "public_report", json_from_text(group->public_report),
      "executed", result->executed,
      "kind", json_from_text(result->kind),
      "reason", json_from_text(result->reason),
      "lowering", json_from_text(example->item.lowering),
      "counterexample", result->counterexample ? json_from_counterexample(result->counterexample) : NULL,
      "members", json_from_strings(origins_of(arena, group)));
  // clang-format on
}
