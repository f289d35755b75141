// Loads a batch whose two sides are written down, and pairs their functions by name.
#include "harness/cases/loader.h"

#include "harness/cases/input.h"
#include "harness/read/read.h"
#include "harness/read/text.h"
#include "harness/run/assemble.h"
#include "harness/run/index.h"

const Module *loader_read(Loader *loader, SourceFile input, const char *triple) {
  Diagnostic error = {0};
  const char *text = input_text(loader->arena, input, &error);
  const Module *module = text ? read_module(loader->arena, input.path, text, triple, &error) : NULL;
  if (!module)
    case_settle_error(loader_add(loader, "", error.line), error);
  return module;
}

// A malformed function that llc printed is the compiler's fault, and any other is the user's.
void loader_take_output(const Loader *loader, Case *item, const Function *after) {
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
  const Module *module = loader_read(loader, loader->batch->input, loader_triple(loader, NULL));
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
      loader_take_output(loader, item, after);
    else
      case_settle(item, VERDICT_UNSUPPORTED,
                  arena_printf(loader->arena, "%s has no function %s", path, name));
    loader_set_target(loader, item, triple);
  }
}

static void load_pair(Loader *loader) {
  SourceFile input = loader->batch->input;
  const Module *module = loader_read(loader, input, loader_triple(loader, NULL));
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

// The system and the environment choose the ABI. Tools fill in `unknown` for what a triple omits.
static void compare_platforms(Loader *loader, const Module *before, const Module *after) {
  if (!before->triple || !after->triple || !after->functions.items->is_ir || loader->batch->only)
    return;
  g_autoptr(GString) old = g_string_new(strchrnul(before->triple, '-'));
  g_autoptr(GString) new = g_string_new(strchrnul(after->triple, '-'));
  g_string_replace(old, "-unknown", "", 0);
  g_string_replace(new, "-unknown", "", 0);
  if (!g_string_equal(old, new))
    case_settle(loader_add(loader, "", 0), VERDICT_UNSUPPORTED,
                arena_printf(loader->arena, "before is for %s, and after for %s", before->triple,
                             after->triple));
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
  loader_compare_exports(loader, before, after);
  compare_platforms(loader, before, after);
}

TargetName loader_assembly_target(const Loader *loader, const char *triple) {
  const TargetName *stated = &loader->batch->target;
  return (TargetName){triple, loader->chosen.cpu ?: stated->cpu,
                      loader->chosen.features ?: stated->features};
}

const Module *loader_read_source(Loader *loader, const char *text, const char **triple) {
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
  const Module *before = loader_read_source(loader, text, &triple);
  if (!before)
    return;
  Diagnostic error = {0};
  const Module *after = read_assembly(loader->arena, loader->batch->after.path, assembly,
                                      loader_assembly_target(loader, triple), before, &error);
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
  const Module *after = loader_read(loader, batch->after, loader_triple(loader, NULL));
  const Module *before =
      after ? loader_read(loader, batch->input, loader_triple(loader, after)) : NULL;
  if (!before)
    return;
  const char *triple = loader_triple(loader, before->triple ? before : after);
  if (before->triple && !after->triple && !(after = loader_read(loader, batch->after, triple)))
    return;
  pair_files(loader, before, after, triple);
  if (batch->entry && !loader->request->timeout_given)
    set_catalog_timeouts(loader);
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
