// Loads a batch whose `after` a compiler makes.
#include "harness/cases/loader.h"

#include "harness/cases/identity.h"
#include "harness/cases/input.h"
#include "harness/read/read.h"
#include "harness/read/text.h"
#include "harness/run/index.h"
#include "harness/run/split.h"

#include <string.h>

static CompiledFunctions compile_with(const Loader *loader, const char *text, Strings flags,
                                      const Module *ir, const char *triple) {
  const Recipe *recipe = &loader->batch->recipe;
  return compile_module(loader->arena,
                        &(Compilation){
                            .compiler = loader->batch->common.compiler,
                            .flags = flags,
                            .text = text,
                            .path = loader->batch->input.path,
                            .triple = triple,
                            .ir = ir,
                            .ignores_output = recipe->obstacle || (recipe->to_assembly && !ir),
                            .only = loader->batch->only,
                            .seconds = loader->request->compile_seconds,
                            .short_functions = loader->request->short_functions,
                            .deadline = loader->request->deadline,
                            .megabytes = loader->request->compile_megabytes,
                        });
}

// Whether a compiler is right to leave the function out of its output.
static bool may_be_dropped(const Function *function, Tool tool) {
  if (!function || !function->is_ir || !function->text)
    return false;
  const char *pattern = tool == TOOL_LLC
                            ? "^define available_externally "
                            : "^define (available_externally|internal|private|linkonce)";
  return g_regex_match_simple(pattern, function->text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

// Only what the test means to fail is skipped.
static void weigh_failure(const Loader *loader, Case *item, const Compiled *outcome) {
  const Batch *batch = loader->batch;
  Verdict verdict = item->result.verdict;
  bool gave_up = outcome->function && outcome->function->failed_isel;
  if (batch->expects_failure && (verdict == VERDICT_CRASH || verdict == VERDICT_INVALID))
    case_settle(
        item, VERDICT_SKIPPED,
        arena_printf(loader->arena, "the RUN line expects this failure: %s", item->result.reason));
  else if (outcome->fate == FATE_ABSENT && may_be_dropped(item->before, item->compiler->tool))
    item->declined = false;
  else if (item->declined && !batch->expects_failure && !(gave_up && batch->expects_gaps))
    item->result.verdict = VERDICT_UNSUPPORTED;
}

// `before` is what the compiler printed ahead of the pass, or else the user's own function.
static void take_compiled(const Loader *loader, Case *item, const Compiled *before,
                          const Compiled *after) {
  const char *stage_fault = NULL;
  if (before->fate == FATE_OUTPUT)
    item->before = before->function;
  if (item->before && after->fate == FATE_OUTPUT)
    stage_fault =
        recipe_stage_fault(loader->arena, &loader->batch->recipe, item->before, after->function);

  if (stage_fault) {
    case_settle(item, VERDICT_UNSUPPORTED, stage_fault);
  } else if (before->fate == FATE_INVALID &&
             (after->fate == FATE_OUTPUT || after->fate == FATE_INVALID)) {
    case_settle(item, VERDICT_UNSUPPORTED,
                arena_printf(loader->arena, "cannot read the input: %s", before->message));
  } else {
    const Compiled *outcome =
        before->fate == FATE_OUTPUT || before->fate == FATE_INVALID ? after : before;
    case_take_output(item, outcome);
    if (item->settled)
      weigh_failure(loader, item, outcome);
  }
}

// The user's own function, in the form of a compiler's outcome.
static Compiled as_written(const Loader *loader, const Function *function, const char *triple,
                           const char *why_none) {
  if (!function || function->malformed.message)
    return (Compiled){.fate = FATE_INVALID,
                      .message = function ? function->malformed.message : why_none ?: "no such function"};
  return (Compiled){.fate = FATE_OUTPUT, .function = loader_apply_flags(loader, function, triple)};
}

// The stages ahead of `inputs`. The first is the input as this llc has it, with the release's own
// data layout and the attributes that its flags stand for. GlobalISel's first MIR is the second.
typedef struct {
  CompiledFunctions read, translated;
} EarlyStages;

static EarlyStages compile_early_stages(const Loader *loader, const char *text,
                                        CompiledFunctions inputs, const char *triple) {
  Arena *arena = loader->arena;
  const Recipe *recipe = &loader->batch->recipe;
  bool any_ir = false, any_generic = false;
  EACH (input, inputs)
    if (recipe->from_input && input->fate == FATE_OUTPUT) {
      any_ir |= input->function->is_ir;
      any_generic |= !input->function->is_ir && !input->function->selected;
    }
  EarlyStages stages = {0};
  if (any_ir)
    stages.read = compile_with(loader, text, recipe_first_stop(arena, recipe->after), NULL, triple);
  if (any_generic && flags_switch_on(recipe->after, "global-isel"))
    stages.translated = compile_with(
        loader, text, flags_with(arena, recipe->after, "stop-after", "irtranslator"), NULL, triple);
  return stages;
}

static const Compiled *output_at(CompiledFunctions functions, uint32_t index) {
  return functions.count && functions.items[index].fate == FATE_OUTPUT ? &functions.items[index]
                                                                       : NULL;
}

// Has the case checked from the input on. `translated` may be NULL.
static void add_stages(const Loader *loader, Case *item, const Compiled *input,
                       const Compiled *translated, const Compiled *before, const Compiled *after) {
  Arena *arena = loader->arena;
  const Recipe *recipe = &loader->batch->recipe;
  if (item->settled && item->result.verdict != VERDICT_UNCHANGED)
    return;
  item->settled = false;
  PUSH(arena, item->stages, {.function = input->function, .module = input->output ?: item->input});
  if (translated)
    PUSH(arena, item->stages,
         {"up to irtranslator", NULL, translated->function, translated->output});
  PUSH(arena, item->stages,
       {arena_printf(arena, "ahead of %s", recipe->pass), NULL, before->function, before->output});
  PUSH(arena, item->stages, {recipe->pass, recipe->sole_pass, after->function, after->output});
}

static bool is_past_limit(Diagnostic error) {
  return error.message && strstr(error.message, " the limit of ");
}

// A function that a compiler printed is shown at its place in the user's file.
static void restore_lines(Loader *loader) {
  const Batch *batch = loader->batch;
  Diagnostic error = {0};
  Compiled ignored;
  const char *text = input_text(loader->arena, batch->input, &error);
  text = steps_apply(loader->arena, batch->steps, text, NULL, &ignored);
  Split split = split_module(loader->arena, text ?: "");
  g_autoptr(GHashTable) lines = g_hash_table_new(g_str_hash, g_str_equal);
  EACH (function, split.functions)
    g_hash_table_insert(lines, (char *)function->name, GUINT_TO_POINTER(function->line));
  EACH (item, loader->cases)
    item->line = GPOINTER_TO_UINT(g_hash_table_lookup(lines, item->function)) ?: item->run_line;
}

// A crash or hang needs no reading of the input. Returns whether there was one.
static bool load_deaths(Loader *loader, const char *text, const char *triple, Diagnostic error) {
  CompiledFunctions outputs = compile_with(loader, text, loader->batch->recipe.after, NULL, triple);
  EACH (output, outputs)
    if (output->fate == FATE_CRASH || output->fate == FATE_HANG) {
      Case *item = loader_add(loader, output->name, output->line);
      item->input = text;
      case_take_output(item, output);
      loader_set_target(loader, item, triple);
    }
  bool any = loader->cases.count;
  if (any && outputs.count > loader->cases.count)
    case_settle(loader_add(loader, "", error.line), VERDICT_UNSUPPORTED,
                arena_printf(loader->arena, "cannot read the input: %s", error.message));
  return any;
}

// A test of one release may call an intrinsic whose signature is another in this one.
static void settle_unread(Case *item, Diagnostic error) {
  if (error.message && strstr(error.message, "Intrinsic has incorrect"))
    case_settle(item, VERDICT_UNSUPPORTED, error.message);
  else
    case_settle_error(item, error);
}

// llc removes a function that needs a feature which the processor lacks, and puts null in its
// place.
static Strings removed_functions(const Loader *loader, CompiledFunctions outputs,
                                 GHashTable *functions) {
  Strings names = {0};
  EACH (output, outputs)
    if (output->fate == FATE_ABSENT && loader->batch->common.compiler->tool == TOOL_LLC &&
        !may_be_dropped(g_hash_table_lookup(functions, output->name), TOOL_LLC))
      PUSH(loader->arena, names, output->name);
  return names;
}

static void settle_if_reaches(const Loader *loader, Case *item, Strings removed) {
  EACH (name, removed)
    if (!item->settled && item->before && function_global(item->before, *name))
      case_settle(item, VERDICT_UNSUPPORTED,
                  arena_printf(loader->arena, "a use of @%s, which the compiler removed", *name));
}

void load_compiled(Loader *loader) {
  const Batch *batch = loader->batch;
  const Recipe *recipe = &batch->recipe;
  const char *text = loader_text(loader), *triple = NULL;
  if (!text)
    return;
  Diagnostic error = {0};
  bool by_llc = batch->common.compiler->tool == TOOL_LLC && !text_is_mir(text);
  const Module *written = by_llc ? loader_read_as_llc(loader, text, &triple, &error)
                                 : read_module(loader->arena, batch->input.path, text,
                                               loader_triple(loader, NULL), &error);
  // The compiler may know IR that our reader does not, and then prints it in a form that it does.
  bool compiler_decides = (recipe->compiles_before || recipe->obstacle || batch->expects_failure) &&
                          !is_past_limit(error);
  CompiledFunctions outputs = {0}, inputs = {0};
  if (recipe->to_assembly ? written != NULL : written || compiler_decides)
    outputs =
        compile_with(loader, text, recipe->after, recipe->to_assembly ? written : NULL, triple);
  if (!written && batch->expects_failure && !is_past_limit(error)) {
    case_settle(
        loader_add(loader, "", error.line), VERDICT_SKIPPED,
        arena_printf(loader->arena, "the RUN line expects this failure: %s", error.message));
    return;
  }
  if (!written && recipe->to_assembly && !is_past_limit(error) &&
      load_deaths(loader, text, triple, error))
    return;
  if (!written && (!outputs.count || outputs.items[0].fate == FATE_REJECTED)) {
    settle_unread(loader_add(loader, "", error.line), error);
    return;
  }
  if (recipe->compiles_before)
    inputs = compile_with(loader, text, recipe->before, NULL, triple);
  EarlyStages early = compile_early_stages(loader, text, inputs, triple);

  g_autoptr(GHashTable) functions = functions_by_name(written);
  Strings removed = removed_functions(loader, outputs, functions);
  for (uint32_t i = 0; i < outputs.count; i++) {
    const Compiled *after = &outputs.items[i], *ahead = inputs.count ? &inputs.items[i] : NULL;
    const Function *function = g_hash_table_lookup(functions, after->name);
    const char *target = triple ?: loader_triple(loader, after->module ?: written);
    if (ahead && ahead->fate == FATE_OUTPUT && after->fate == FATE_OUTPUT &&
        recipe_needs_input(recipe, ahead->function, after->function))
      ahead = NULL;
    Compiled own = as_written(loader, function, target, error.message),
             before = ahead ? *ahead : own;
    Case *item = loader_add(loader, after->name, after->line);
    item->input = text;
    // A function is bad input only if the compiler and our own reader both refuse it.
    if (after->fate == FATE_REJECTED && function && function->malformed.message &&
        !batch->expects_failure)
      case_settle_error(item, function->malformed);
    else if (recipe->obstacle && after->fate != FATE_ERROR && after->fate != FATE_CRASH &&
             after->fate != FATE_HANG && after->fate != FATE_INVALID)
      case_settle(item, batch->expects_failure ? VERDICT_SKIPPED : VERDICT_UNSUPPORTED,
                  after->fate == FATE_REJECTED ? after->message : recipe->obstacle);
    else
      take_compiled(loader, item, &before, after);
    settle_if_reaches(loader, item, removed);
    if (ahead && recipe->from_input)
      add_stages(loader, item, output_at(early.read, i) ?: &own, output_at(early.translated, i),
                 ahead, after);
    else if (ahead)
      item->sole_pass = recipe->sole_pass;
    loader_set_target(loader, item, target);
  }
  const Module *identified = NULL;
  EACH (output, outputs)
    if (recipe->to_assembly && output->module && output->module != identified)
      cases_identify(loader->arena, loader->cases, text, identified = output->module);
  if (batch->common.compiler->tool != TOOL_LLC && outputs.count &&
      outputs.items[0].fate == FATE_OUTPUT)
    loader_compare_exports(loader, inputs.count ? inputs.items[0].module : written,
                           outputs.items[0].module);
  if (steps_compile(batch->steps))
    restore_lines(loader);
  if (written && !batch->only && written->functions.count > outputs.count)
    case_settle(loader_add(loader, "", 0), VERDICT_UNSUPPORTED,
                "some functions are not laid out as LLVM prints them, and were not compiled");
}
