// Turns triage's groups and a campaign's totals into the JSON that the page draws.
#include "harness/output/json.h"
#include "harness/report/report.h"
#include "harness/run/process.h"
#include "harness/triage/writeup.h"

#include <glib.h>

enum { HISTORY_POINTS = 400 };

const char *survey_read(Arena *arena, const char *path, Survey *survey) {
  const char *error = NULL;
  Folder *folder = folder_open(arena, path, &error);
  if (!folder)
    return error;
  survey->path = path;
  survey->findings = folder_findings(arena, folder);
  // In this order `all` has every row of `swept`, even while a campaign runs.
  survey->swept = folder_counts(arena, folder, false);
  survey->all = folder_counts(arena, folder, true);
  survey->history = folder_history(arena, folder, HISTORY_POINTS);
  survey->runs = folder_runs(arena, folder);
  if (folder_error(folder))
    error = arena_strdup(arena, folder_error(folder));
  folder_close(folder);
  return error;
}

// A C model says nothing about harm, and has no poison.
static bool is_wrong(const Case *item, const Binding *output) {
  const Counterexample *shown = item->result.counterexample;
  unsigned equal = 0;
  const Bindings sides[] = {shown->expected, shown->actual};
  for (size_t i = 0; i < COUNT_OF(sides); i++)
    EACH (other, sides[i])
      equal += !strcmp(other->name, output->name) && !strcmp(other->value, output->value);
  return item->before ? output->harm : equal == 1;
}

// `item` is NULL unless they are its outputs.
static json_t *bindings_data(const Case *item, Bindings bindings) {
  json_t *array = json_array();
  EACH (binding, bindings)
    json_array_append_new(array, json_pack("{so so so* sb}", "name", json_from_text(binding->name),
                                           "value", json_from_text(binding->value), "note",
                                           json_from_text(binding->note), "wrong",
                                           item && is_wrong(item, binding)));
  return array;
}

static json_t *counterexample_data(const Case *item) {
  const Counterexample *shown = item->result.counterexample;
  if (!shown)
    return NULL;
  // clang-format off
  return json_pack("{so so so so so so so so}",
                   "inputs", bindings_data(NULL, shown->inputs),
                   "passed", bindings_data(NULL, shown->passed),
                   "choices", bindings_data(NULL, shown->choices),
                   "memory", bindings_data(NULL, shown->memory),
                   "functions", bindings_data(NULL, shown->functions),
                   "expected", bindings_data(item, shown->expected),
                   "actual", bindings_data(item, shown->actual),
                   "remarks", json_from_strings(shown->remarks));
  // clang-format on
}

static json_t *side_data(const Function *function, Trace trace) {
  json_t *lines = json_array();
  EACH (line, trace)
    json_array_append_new(lines,
                          json_pack("{so so* sb}", "text", json_from_text(line->text), "value",
                                    json_from_text(line->value), "differs", line->differs));
  return json_pack("{so so*}", "trace", lines, "text",
                   json_from_text(function ? function->text : NULL));
}

// A member that the campaign found also has a time, and names its cell of the heat map.
static json_t *members_data(const Group *group, GHashTable *findings) {
  json_t *array = json_array();
  EACH (member, group->members) {
    const Finding *finding = g_hash_table_lookup(findings, member->origin);
    bool has_cell = finding && !finding->lowering;
    // clang-format off
    json_array_append_new(array, json_pack("{so so* so* so* so*}",
        "origin", json_from_text(member->origin),
        "target", json_from_text(member->target),
        "found", finding ? json_real(finding->found) : NULL,
        "opcode", json_from_text(has_cell ? finding->opcode : NULL),
        "type", json_from_text(has_cell ? finding->type : NULL)));
    // clang-format on
  }
  return array;
}

// A fuzzer's input is no text.
static json_t *reproducer_data(Reproducer file, bool is_text) {
  if (!file.name)
    return NULL;
  g_autofree char *base64 = g_base64_encode((const guchar *)file.content, file.size);
  return json_pack("{so so ss so*}", "name", json_from_text(file.name), "commands",
                   json_from_text(file.commands), "base64", base64, "text",
                   json_from_text(is_text ? file.content : NULL));
}

// Saved files lie side by side, so the name says what it shows, on which target, in which group.
static const char *file_stem(Arena *arena, const Group *group, const Example *example) {
  const char *subject = example->item.lowering ?: example->cause.name;
  char *stem = arena_printf(arena, "%.40s-%.40s-%.6s", subject, example->target ?: "", group->id);
  g_auto(GStrv) words =
      g_strsplit(g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '-'), "-", -1);
  Strings kept = {0};
  for (char **word = words; *word; word++)
    if (**word)
      PUSH(arena, kept, *word);
  return arena_strdup(arena, words_join(arena, kept, "-"));
}

// Unless the two sides are those of the guilty pass already.
static json_t *around_data(const Example *example) {
  const Blame *blame = &example->item.blame;
  if (!blame->before || !strcmp(example->extension, "mir"))
    return NULL;
  return json_pack("{so so*}", "before", json_from_text(blame->before), "after",
                   json_from_text(blame->after));
}

static json_t *example_data(Arena *arena, const Group *group, const Example *example) {
  const Case *item = &example->item;
  const Counterexample *shown = item->result.counterexample;
  const char *stem = file_stem(arena, group, example);
  // clang-format off
  return json_pack("{so so* ss so* so* so* so* so* so* so* so* so* so so so so so so so* so* so so* so*}",
      "title", json_from_text(example_title(arena, group, example)),
      "name", json_from_text(example->program && group_fails(group) ? example->cause.name : NULL),
      "verdict", verdict_name(item->result.verdict),
      "kind", json_from_text(item->result.kind),
      "harm", json_from_text(group->class == CLASS_WRONG_VALUE ? example_harm(example) : NULL),
      "opcode", json_from_text(example->cause.opcode),
      "pass", json_from_text(example->cause.pass),
      "target", json_from_text(example->target),
      "compiler", json_from_text(item->compiler ? item->compiler->label : NULL),
      "reason", json_from_text(item->result.reason),
      "promise", json_from_text(example->cause.promise),
      "execution", json_from_text(execution_of(arena, item)),
      "affected", json_from_strings(example->affected),
      "unaffected", json_from_strings(example->unaffected),
      "assumes", json_from_strings(item->result.assumes),
      "frames", json_from_strings(item->frames),
      "before", side_data(item->before, shown ? shown->before : (Trace){0}),
      "after", side_data(item->after, shown ? shown->after : (Trace){0}),
      "around", around_data(example),
      "counterexample", counterexample_data(item),
      "reproducer", reproducer_data(reproducer_of(arena, example, stem), !item->lowering),
      "ir", reproducer_data(ir_reproducer_of(arena, example, stem), true),
      "from_ir", json_from_text(reach_of(arena, example)));
  // clang-format on
}

// The group's own example, with the group's fields.
static json_t *group_data(Arena *arena, const Group *group, GHashTable *findings) {
  json_t *data = example_data(arena, group, group_example(group)), *others = json_array();
  for (uint32_t i = 1; i < group->examples.count; i++)
    json_array_append_new(others, example_data(arena, group, &group->examples.items[i]));
  // clang-format off
  json_object_update_new(data, json_pack("{ss ss ss* so* so* sb so so so}",
      "id", group->id,
      "class", class_name(group->class),
      "status", status_name(group->status),
      "corpus", json_from_text(group->corpus),
      "public_report", json_from_text(group->public_report),
      "known", group_is_known(group),
      "opcodes", json_from_strings(group->opcodes),
      "members", members_data(group, findings),
      "others", others));
  // clang-format on
  return data;
}

static json_t *child_object(json_t *parent, const char *name) {
  g_autofree char *key = g_utf8_make_valid(name, -1);
  if (!json_object_get(parent, key))
    json_object_set_new(parent, key, json_object());
  return json_object_get(parent, key);
}

static json_t *cell_of(json_t *targets, const Count *count) {
  return child_object(child_object(child_object(targets, count->target), count->opcode),
                      count->type);
}

// targets[TARGET][OPCODE][TYPE][VERDICT] is [all cases, those of the sweep].
static json_t *counts_data(const Survey *survey) {
  json_t *targets = json_object();
  EACH (count, survey->all)
    json_object_set_new(cell_of(targets, count), verdict_name(count->verdict),
                        json_pack("[I i]", (json_int_t)count->cases, 0));
  EACH (count, survey->swept)
    json_array_set_new(json_object_get(cell_of(targets, count), verdict_name(count->verdict)), 1,
                       json_integer((json_int_t)count->cases));
  return targets;
}

static json_t *campaign_data(Arena *arena, const Survey *survey) {
  if (!survey->path)
    return NULL;
  json_t *history = json_array(), *runs = json_array();
  EACH (point, survey->history)
    json_array_append_new(history, json_pack("{sf sf sI sI sI}", "time", point->time, "seconds",
                                             point->seconds, "cases", (json_int_t)point->cases,
                                             "findings", (json_int_t)point->findings, "features",
                                             (json_int_t)point->features));
  // A seed is text, because JavaScript's numbers have only 53 bits.
  EACH (run, survey->runs)
    json_array_append_new(
        runs, json_pack("{sf so so so ss}", "started", run->started, "compiler",
                        json_from_text(run->compiler), "targets", json_from_text(run->targets),
                        "shard", json_from_text(run->shard), "seed",
                        arena_printf(arena, "%llu", (unsigned long long)run->seed)));
  json_t *targets = counts_data(survey), *types = json_object(), *ignored;
  const char *target;
  json_object_foreach(targets, target, ignored)
      json_object_set_new(types, target, types_data(arena, target));
  return json_pack("{so so so so so}", "targets", targets, "scopes", scopes_data(arena), "types",
                   types, "history", history, "runs", runs);
}

json_t *report_data(Arena *arena, const char *title, Groups groups, const Survey *survey) {
  g_autoptr(GHashTable) findings = g_hash_table_new(g_str_hash, g_str_equal);
  EACH (finding, survey->findings)
    g_hash_table_insert(findings, arena_printf(arena, "%s/%s", survey->path, finding->file),
                        finding);
  json_t *list = json_array();
  EACH (group, groups)
    json_array_append_new(list, group_data(arena, group, findings));
  return json_pack("{ss so so so*}", "version", LOWPROOF_VERSION, "title", json_from_text(title),
                   "groups", list, "campaign", campaign_data(arena, survey));
}
