#include "harness/cases/loader.h"

#include "harness/cases/input.h"
#include "harness/read/outline.h"
#include "harness/read/read.h"
#include "harness/read/spelling.h"
#include "harness/read/text.h"
#include "harness/run/assemble.h"
#include "harness/run/process.h"

#include <glib.h>

bool loader_wants(const Loader *loader, const char *name) {
  return !loader->batch->only || spells_name(loader->batch->only, name);
}

Case *loader_add(Loader *loader, const char *name, uint32_t line) {
  PUSH(loader->arena, loader->cases, loader->batch->common);
  Case *item = &loader->cases.items[loader->cases.count - 1];
  item->function = name;
  item->line = line;
  return item;
}

Case *loader_add_function(Loader *loader, const Function *before) {
  Case *item = loader_add(loader, before->name, before->line);
  if (before->malformed.message)
    case_settle_error(item, before->malformed);
  else
    item->before = before;
  return item->settled ? NULL : item;
}

// llc takes RISC-V's ABI from the module if no flag names it.
static void note_module_flags(Loader *loader, const char *text) {
  static const char key[] = "!\"target-abi\", !\"";
  const char *abi = strstr(text, key);
  loader->flags = (Strings){0};
  words_append(loader->arena, &loader->flags, loader->batch->flags);
  if (!abi || flags_value(loader->flags, "target-abi"))
    return;
  abi += strlen(key);
  PUSH(loader->arena, loader->flags,
       arena_printf(loader->arena, "-target-abi=%.*s", (int)strcspn(abi, "\"\n"), abi));
}

const char *loader_text(Loader *loader) {
  const Batch *batch = loader->batch;
  Diagnostic error = {0};
  const char *text = input_text(loader->arena, batch->input, &error);
  if (!text) {
    case_settle_error(loader_add(loader, "", error.line), error);
    return NULL;
  }
  Compiled failure = {0};
  Compilation how = {.path = batch->input.path,
                     .seconds = loader->request->compile_seconds,
                     .megabytes = loader->request->compile_megabytes};
  text = steps_apply(loader->arena, batch->steps, text, &how, &failure);
  if (text)
    note_module_flags(loader, text);
  else if (failure.fate == FATE_ERROR)
    case_settle_error(loader_add(loader, "", 0), (Diagnostic){.message = failure.message});
  else
    case_settle(loader_add(loader, "", batch->common.run_line), VERDICT_UNSUPPORTED,
                arena_printf(loader->arena, "its input cannot be made: %s", failure.message));
  return text;
}

// Releases differ in their layouts: before 18, x86 aligns an i128 to 8 bytes. NULL if ours will do.
static const char *compiler_layout(const Loader *loader, const char *triple) {
  Arena *arena = loader->arena;
  const Compiler *llc = loader->batch->common.compiler;
  if (!llc || llc->major == READER_RELEASE || !triple)
    return NULL;
  Compilation empty = {
      .compiler = llc,
      .flags = recipe_first_stop(arena, target_name_flags(arena, (TargetName){.triple = triple})),
      .text = ""};
  Compiled failure;
  const char *mir = compile_text(arena, &empty, &failure);
  return mir ? read_outline(arena, mir, NULL)->layout : NULL;
}

const Module *loader_read_as_llc(Loader *loader, const char *text, const char **triple,
                                 Diagnostic *error) {
  Arena *arena = loader->arena;
  const Batch *batch = loader->batch;
  const char *fallback = batch->common.compiler ? batch->common.compiler->triple : NULL;
  const char *stated = read_outline(arena, text, NULL)->triple ?: batch->target.triple ?: fallback;
  *triple = loader->chosen.triple ?: flags_triple(arena, batch->flags, stated);
  return read_ir_as_llc(arena, batch->input.path, text, *triple, compiler_layout(loader, *triple),
                        error);
}

const char *loader_triple(const Loader *loader, const Module *module) {
  const Batch *batch = loader->batch;
  const char *stated = module && module->triple ? module->triple : batch->target.triple;
  return loader->chosen.triple ?: flags_architecture(loader->arena, batch->flags, stated);
}

static const char *property_of(const Case *item, const char *key) {
  const char *value = item->after ? function_property(item->after, key) : NULL;
  return value || !item->before ? value : function_property(item->before, key);
}

// Whether the pair is known to be a step of a back end. opt can run those too.
static bool is_lowering(const Loader *loader, const Case *item) {
  static const char passes[] =
      "(^-|passes=(.*[,(])?)(amdgpu-|aarch64-|arm-|mve-|riscv-|x86-|expand-|interleaved-|"
      "atomic-expand|codegenprepare|scalarize-masked|pre-isel|typepromotion|hardware-loops)";
  const Batch *batch = loader->batch;
  if (batch->entry || batch->kind != BATCH_COMPILE)
    return batch->entry || batch->kind != BATCH_TWO_FILES;
  bool lowers = !item->compiler || item->compiler->tool == TOOL_LLC;
  EACH (flag, batch->recipe.after)
    lowers = lowers || g_regex_match_simple(passes, *flag, 0, 0);
  return lowers;
}

void loader_set_target(const Loader *loader, Case *item, const char *triple) {
  TargetName stated = loader->batch->target;
  CheckOptions *options = &item->options;
  options->triple = triple;
  options->flags = loader->flags;
  options->undef_arguments = !is_lowering(loader, item);
  if (item->before && item->before->is_ir && item->after && !item->after->is_ir) {
    stated.features = loader->chosen.features ?: stated.features;
    stated.cpu = loader->chosen.cpu ?: stated.cpu;
    stated = function_target(loader->arena, item->before, stated);
    options->cpu = stated.cpu;
    options->features = stated.features ?: (stated.cpu ? NULL : property_of(item, "file-features"));
    return;
  }
  options->cpu = loader->chosen.cpu ?: property_of(item, "target-cpu") ?: stated.cpu;
  options->features =
      loader->chosen.features ?: property_of(item, "target-features") ?: stated.features;
}

const Function *loader_apply_flags(const Loader *loader, const Function *function,
                                   const char *triple) {
  static const char *const attributes[] = {"denormal-fp-math", "denormal-fp-math-f32"};
  Function copy = *function;
  copy.properties.capacity = copy.properties.count;
  for (size_t i = 0; i < COUNT_OF(attributes); i++) {
    const char *mode = flags_value(loader->flags, attributes[i]);
    if (mode && !function_property(function, attributes[i]))
      PUSH(loader->arena, copy.properties,
           (Property){attributes[i], arena_printf(loader->arena, "%s,%s", mode, mode)});
  }
  if (copy.properties.count == function->properties.count)
    return function;
  // AMDGPU's MIR states its own mode.
  if (function->is_ir || !triple || !starts_with(triple, "amdgcn"))
    set_mode_from_properties(&copy);
  return arena_copy(loader->arena, &copy, sizeof copy);
}
