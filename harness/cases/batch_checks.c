// Loads a batch whose `after` is spelled out by the test's CHECK lines.
#include "harness/cases/loader.h"

#include "harness/cases/identity.h"
#include "harness/read/assembly/checks.h"
#include "harness/read/outline.h"
#include "harness/read/read.h"
#include "harness/read/text.h"
#include "harness/run/assemble.h"
#include "harness/run/index.h"
#include "harness/run/split.h"

static const char no_checks[] = "it has no generated CHECK lines for these prefixes";

static void load_assembly_checks(Loader *loader, const char *text) {
  Arena *arena = loader->arena;
  const Batch *batch = loader->batch;
  if (text_is_mir(text) ||
      (!loader_triple(loader, NULL) && !read_outline(arena, text, NULL)->triple)) {
    case_settle(loader_add(loader, "", batch->common.run_line), VERDICT_UNSUPPORTED,
                text_is_mir(text) ? "the CHECK lines are assembly, and the input is MIR"
                                  : "the test names no target");
    return;
  }
  const char *triple = NULL;
  const Module *test = loader_read_source(loader, text, &triple);
  if (!test)
    return;
  CheckedAssembly checked = assembly_from_checks(arena, text, test, batch->prefixes, triple);
  Diagnostic error = {0};
  const Module *module = checked.any
                             ? read_assembly(arena, batch->input.path, checked.text,
                                             loader_assembly_target(loader, triple), test, &error)
                             : NULL;
  g_autoptr(GHashTable) partners = functions_by_name(module);
  for (uint32_t i = 0; i < test->functions.count; i++) {
    const Function *function = &test->functions.items[i];
    Case *item = loader_wants(loader, function->name)
                     ? loader_add_function(loader, loader_apply_flags(loader, function, triple))
                     : NULL;
    if (!item)
      continue;
    item->after = g_hash_table_lookup(partners, function->name);
    const char *fault = assembly_checks_fault(&checked.functions[i], item->after) ?: error.message;
    if (!checked.functions[i].labelled)
      case_settle(item, VERDICT_SKIPPED, no_checks);
    else if (error.message && !error.path)
      case_settle_error(item, error);
    else if (fault || !item->after)
      case_settle(item, VERDICT_UNSUPPORTED, fault ?: "its CHECK lines are not assembly");
    loader_set_target(loader, item, triple);
  }
  cases_identify(arena, loader->cases, text, module);
}

// The test as MIR with empty functions, from which the CHECK lines take all but their bodies.
static const Module *shells_of(Arena *arena, const char *text, const Split *split,
                               const char *triple) {
  g_autoptr(GString) mir = g_string_new("--- |\n");
  for (Line line = first_line(text, 1); *line.start; line = next_line(line))
    g_string_append_printf(mir, "  %.*s\n", (int)(line.end - line.start), line.start);
  EACH (function, split->functions) {
    g_autoptr(GString) name = g_string_new(function->name);
    g_string_replace(name, "'", "''", 0);
    g_string_append_printf(mir, "...\n---\nname: '%s'\nbody: |\n  bb.0:\n", name->str);
  }
  return read_mir(arena, "", arena_strdup(arena, mir->str), triple, &(Diagnostic){0});
}

static const char *lines_of(Arena *arena, Line *cursor, const SplitFunction *function) {
  while (cursor->number < function->line)
    *cursor = next_line(*cursor);
  const char *start = cursor->start;
  while (cursor->number < function->last_line)
    *cursor = next_line(*cursor);
  return arena_strndup(arena, start, cursor->end - start);
}

static void take_checks(Loader *loader, Case *item, const Module *test, const Function *holder) {
  const char *reason = NULL;
  const Function *after =
      read_checks(loader->arena, test, holder, loader->batch->prefixes, &reason);
  if (after && item->before->is_ir && (after->stack.count || !test->generated_checks))
    case_settle(item, VERDICT_UNSUPPORTED,
                after->stack.count ? "its CHECK lines do not show its frame"
                                   : "its CHECK lines were not generated");
  else if (after)
    loader_take_output(loader, item, after);
  else
    case_settle(item, strcmp(reason, no_checks) ? VERDICT_UNSUPPORTED : VERDICT_SKIPPED, reason);
}

// A test in IR whose RUN line stops llc, so that the lines are MIR.
static void load_stopped_checks(Loader *loader, const char *text) {
  Arena *arena = loader->arena;
  const char *triple = NULL;
  const Module *test = loader_read_source(loader, text, &triple);
  if (!test)
    return;
  Split split = split_module(arena, text);
  const Module *shells = shells_of(arena, text, &split, triple);
  Line cursor = first_line(text, 1);
  for (uint32_t i = 0; i < test->functions.count; i++) {
    const Function *function = &test->functions.items[i];
    Case *item = loader_wants(loader, function->name)
                     ? loader_add_function(loader, loader_apply_flags(loader, function, triple))
                     : NULL;
    if (!item)
      continue;
    if (shells && shells->functions.count == test->functions.count) {
      Function holder = shells->functions.items[i];
      holder.path = function->path;
      holder.line = split.functions.items[i].line;
      holder.text = lines_of(arena, &cursor, &split.functions.items[i]);
      holder.mode = item->before->mode;
      take_checks(loader, item, shells, &holder);
    } else {
      case_settle(item, VERDICT_UNSUPPORTED, "the test is not laid out as LLVM prints it");
    }
    loader_set_target(loader, item, triple);
  }
}

static void load_mir_checks(Loader *loader, const char *text) {
  const Batch *batch = loader->batch;
  // llc lets -mtriple override the embedded IR, and the CHECK lines are what llc printed.
  const char *triple = loader_triple(loader, NULL);
  const Module *test = loader_read(loader, (SourceFile){batch->input.path, .text = text}, triple);
  if (!test)
    return;
  triple = triple ?: test->triple;
  EACH (function, test->functions) {
    Case *item = loader_wants(loader, function->name)
                     ? loader_add_function(loader, loader_apply_flags(loader, function, triple))
                     : NULL;
    if (!item)
      continue;
    take_checks(loader, item, test, item->before);
    loader_set_target(loader, item, triple);
  }
}

void load_checks(Loader *loader) {
  const Batch *batch = loader->batch;
  const char *text = loader_text(loader);
  if (!text)
    return;
  bool stops = flags_value(batch->flags, "stop-after") || flags_value(batch->flags, "stop-before");
  bool has_target = loader_triple(loader, NULL) || read_outline(loader->arena, text, NULL)->triple;
  if (batch->recipe.to_assembly)
    load_assembly_checks(loader, text);
  else if (stops && has_target && !text_is_mir(text))
    load_stopped_checks(loader, text);
  else
    load_mir_checks(loader, text);
}
