// Loads a batch whose two sides are written down, and pairs their functions by name.
#include "harness/cases/loader.h"

#include "harness/cases/identity.h"
#include "harness/cases/input.h"
#include "harness/read/assembly/checks.h"
#include "harness/read/outline.h"
#include "harness/read/read.h"
#include "harness/read/text.h"
#include "harness/run/assemble.h"
#include "harness/run/index.h"

static const char no_checks[] = "it has no generated CHECK lines for these prefixes";

// If the file cannot be read, adds a case that says so and returns NULL.
static const Module *read_input(Loader *loader, SourceFile input, const char *triple) {
  Diagnostic error = {0};
  const char *text = input_text(loader->arena, input, &error);
  const Module *module = text ? read_module(loader->arena, input.path, text, triple, &error) : NULL;
  if (!module)
    case_settle_error(loader_add(loader, "", error.line), error);
  return module;
}

// A malformed function that llc printed is the compiler's fault, and any other is the user's.
static void take_written_output(const Loader *loader, Case *item, const Function *after) {
  const Batch *batch = loader->batch;
  if (after->malformed.message) {
    case_settle_error(item, after->malformed);
    if (after->text && strstr(after->text, "\nmachineFunctionInfo:") &&
        strstr(after->text, "\nframeInfo:"))
      item->result.verdict = VERDICT_INVALID;
    return;
  }
  item->after = after;
  if (after->failed_isel)
    case_settle(item, VERDICT_UNSUPPORTED, "failedISel");
  else if (batch->kind != BATCH_PAIR && !batch->entry)
    case_settle_if_unchanged(item);
}

static void load_single(Loader *loader) {
  const Module *module = read_input(loader, loader->batch->input, loader_triple(loader, NULL));
  if (!module)
    return;
  EACH (function, module->functions) {
    Case *item =
        loader_wants(loader, function->name) ? loader_add_function(loader, function) : NULL;
    if (item)
      loader_set_target(loader, item, loader_triple(loader, module));
  }
}

// Gives each case its `after` from this module.
static void pair_with(Loader *loader, const Module *module, const char *path, const char *triple) {
  g_autoptr(GHashTable) partners = functions_by_name(module);
  EACH (item, loader->cases) {
    if (item->settled)
      continue;
    const char *name = loader->batch->kind == BATCH_PAIR
                           ? arena_printf(loader->arena, "tgt%s", item->function + strlen("src"))
                           : item->function;
    const Function *after = g_hash_table_lookup(partners, name);
    if (after && after->is_ir && !item->before->is_ir)
      case_settle_error(
          item,
          (Diagnostic){.path = path, .message = "it is LLVM IR, which cannot come after MIR"});
    else if (after)
      take_written_output(loader, item, after);
    else
      case_settle(item, VERDICT_UNSUPPORTED,
                  arena_printf(loader->arena, "%s has no function %s", path, name));
    loader_set_target(loader, item, triple);
  }
}

static void load_pair(Loader *loader) {
  SourceFile input = loader->batch->input;
  const Module *module = read_input(loader, input, loader_triple(loader, NULL));
  if (!module)
    return;
  EACH (function, module->functions)
    if (g_str_has_prefix(function->name, "src") && loader_wants(loader, function->name))
      loader_add_function(loader, function);
  pair_with(loader, module, input.path, loader_triple(loader, module));
}

static bool share_a_name(const Module *before, const Module *after) {
  g_autoptr(GHashTable) names = functions_by_name(after);
  EACH (function, before->functions)
    if (g_hash_table_contains(names, function->name))
      return true;
  return false;
}

static void set_catalog_timeouts(Loader *loader) {
  EACH (item, loader->cases) {
    const LoweringVariant *variant = lowering_variant(loader->batch->entry->model, item->function);
    bool brief = variant && variant->only_tested && !loader->request->wrong;
    item->options.timeout = brief ? CATALOG_TEST_SECONDS : CATALOG_PROOF_SECONDS;
  }
}

static void pair_files(Loader *loader, const Module *before, const Module *after,
                       const char *triple) {
  const Batch *batch = loader->batch;
  if (!share_a_name(before, after)) {
    const char *message =
        arena_printf(loader->arena, "it has no function that %s has too", batch->input.path);
    case_settle_error(loader_add(loader, "", 0),
                      (Diagnostic){.path = batch->after.path, .message = message});
    return;
  }
  g_autoptr(GHashTable) partners = functions_by_name(after);
  EACH (function, before->functions) {
    const Function *partner = g_hash_table_lookup(partners, function->name);
    // Flags that became attributes of `after` count for `before` too.
    bool compiled =
        partner && (partner->is_assembly || function_property(partner, "denormal-fp-math") ||
                    function_property(partner, "denormal-fp-math-f32"));
    if (loader_wants(loader, function->name) && (partner || !batch->takes_some))
      loader_add_function(loader,
                          compiled ? loader_apply_flags(loader, function, triple) : function);
  }
  pair_with(loader, after, batch->after.path, triple);
}

static TargetName assembly_target(const Loader *loader, const char *triple) {
  const TargetName *stated = &loader->batch->target;
  return (TargetName){triple, loader->chosen.cpu ?: stated->cpu,
                      loader->chosen.features ?: stated->features};
}

// If the input is not IR with a known target, adds a case that says so and returns NULL.
static const Module *read_source_of_assembly(Loader *loader, const char *text,
                                             const char **triple) {
  const char *path = loader->batch->input.path;
  Diagnostic error = {.path = path, .message = "assembly is checked against LLVM IR, not MIR"};
  const Module *ir = text_is_mir(text) ? NULL : loader_read_as_llc(loader, text, triple, &error);
  if (ir && !*triple)
    error = (Diagnostic){.path = path, .message = "it names no target; give one with --target"};
  if (ir && *triple)
    return ir;
  case_settle_error(loader_add(loader, "", error.line), error);
  return NULL;
}

static void load_assembly_file(Loader *loader, const char *text, const char *assembly) {
  const char *triple = NULL;
  const Module *before = read_source_of_assembly(loader, text, &triple);
  if (!before)
    return;
  Diagnostic error = {0};
  const Module *after = read_assembly(loader->arena, loader->batch->after.path, assembly,
                                      assembly_target(loader, triple), before, &error);
  if (after)
    pair_files(loader, before, after, triple);
  else
    case_settle_error(loader_add(loader, "", 0), error);
}

static void load_two_files(Loader *loader) {
  const Batch *batch = loader->batch;
  Diagnostic ignored;
  const char *text = loader_text(loader);
  if (!text)
    return;
  const char *assembly = input_text(loader->arena, batch->after, &ignored);
  if (assembly && text_is_assembly(batch->after.path, assembly)) {
    load_assembly_file(loader, text, assembly);
    return;
  }
  // Either file may be the only one that says how wide a pointer is.
  const Module *after = read_input(loader, batch->after, loader_triple(loader, NULL));
  const Module *before =
      after ? read_input(loader, batch->input, loader_triple(loader, after)) : NULL;
  if (!before)
    return;
  const char *triple = loader_triple(loader, before->triple ? before : after);
  if (before->triple && !after->triple && !(after = read_input(loader, batch->after, triple)))
    return;
  pair_files(loader, before, after, triple);
  if (batch->entry && !loader->request->timeout_given)
    set_catalog_timeouts(loader);
}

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
  const Module *test = read_source_of_assembly(loader, text, &triple);
  if (!test)
    return;
  CheckedAssembly checked = assembly_from_checks(arena, text, test, batch->prefixes, triple);
  Diagnostic error = {0};
  const Module *module = checked.any ? read_assembly(arena, batch->input.path, checked.text,
                                                     assembly_target(loader, triple), test, &error)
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

static void load_checks(Loader *loader) {
  const Batch *batch = loader->batch;
  const char *text = loader_text(loader);
  if (text && batch->recipe.to_assembly)
    load_assembly_checks(loader, text);
  if (!text || batch->recipe.to_assembly)
    return;
  // llc lets -mtriple override the embedded IR, and the CHECK lines are what llc printed.
  const char *triple = loader_triple(loader, NULL);
  const Module *test = read_input(loader, (SourceFile){batch->input.path, .text = text}, triple);
  if (!test)
    return;
  triple = triple ?: test->triple;
  EACH (function, test->functions) {
    Case *item = loader_wants(loader, function->name)
                     ? loader_add_function(loader, loader_apply_flags(loader, function, triple))
                     : NULL;
    if (!item)
      continue;
    const char *reason = NULL;
    const Function *after =
        read_checks(loader->arena, test, item->before, batch->prefixes, &reason);
    if (after)
      take_written_output(loader, item, after);
    else
      case_settle(item, strcmp(reason, no_checks) ? VERDICT_UNSUPPORTED : VERDICT_SKIPPED, reason);
    loader_set_target(loader, item, triple);
  }
}

Cases batch_load(Arena *arena, const Request *request, const Batch *batch) {
  Loader loader = {arena,        request, batch, target_name_parse(arena, request->target),
                   batch->flags, {0}};
  switch (batch->kind) {
  case BATCH_SETTLED: PUSH(arena, loader.cases, batch->common); break;
  case BATCH_COMPILE: load_compiled(&loader); break;
  case BATCH_CHECKS: load_checks(&loader); break;
  case BATCH_TWO_FILES: load_two_files(&loader); break;
  case BATCH_PAIR: load_pair(&loader); break;
  case BATCH_SINGLE: load_single(&loader); break;
  }
  if (!loader.cases.count && !batch->only)
    case_settle(loader_add(&loader, "", 0), VERDICT_SKIPPED, "the file defines no function");
  return loader.cases;
}

Case case_nothing_found(Arena *arena, const Request *request) {
  const char *message = "there is nothing to check";
  if (request->function)
    message = arena_printf(arena, "there is no function named '%s'", request->function);
  else if (request->mistake)
    message = arena_printf(arena, "there is no wrong variant named '%s'", request->mistake);
  const char *path = request->operands.count == 1 ? request->operands.items[0] : request->before;
  Case item = {.file = path ? path : "", .function = "", .config = ""};
  case_settle_error(&item, (Diagnostic){.path = path, .message = message});
  return item;
}

Cases batches_load(Arena *arena, const Request *request, Batches batches) {
  Cases all = {0};
  EACH (batch, batches) {
    Cases cases = batch_load(arena, request, batch);
    EACH (item, cases)
      PUSH(arena, all, *item);
  }
  if (!all.count)
    PUSH(arena, all, case_nothing_found(arena, request));
  return all;
}

Cases cases_collect(Arena *arena, const Request *request) {
  return batches_load(arena, request, plan_request(arena, request));
}
