#include "harness/cases/recipe.h"

#include "harness/run/flags.h"
#include "harness/run/process.h"

#include <glib.h>
#include <string.h>

static Strings without_stops(Arena *arena, Strings flags) {
  return flags_without(arena, flags_without(arena, flags, "stop-before"), "stop-after");
}

Strings recipe_first_stop(Arena *arena, Strings flags) {
  return flags_with(arena, without_stops(arena, flags), "stop-before",
                    "pre-isel-intrinsic-lowering");
}

bool opt_runs_pass(Strings flags, const char *pass) {
  const char *pipeline = flags_value(flags, "passes") ?: flags_value(flags, "p");
  g_auto(GStrv) passes = g_strsplit_set(pipeline ? pipeline : "", ",()<", -1);
  return flags_value(flags, pass) || g_strv_contains((const char *const *)passes, pass);
}

// `before` goes through the same opt with no pass, which upgrades old spellings and adds the
// target's attributes just as it does for `after`.
static Recipe recipe_for_opt(Arena *arena, Strings flags) {
  static const char *const kept[] = {"mtriple",
                                     "march",
                                     "mcpu",
                                     "mattr",
                                     "data-layout",
                                     "opaque-pointers",
                                     "denormal-fp-math",
                                     "denormal-fp-math-f32"};
  Recipe recipe = {.after = flags, .compiles_before = true};
  EACH (flag, flags)
    for (size_t i = 0; i < COUNT_OF(kept); i++)
      if (flags_value((Strings){flag, 1, 1}, kept[i]))
        PUSH(arena, recipe.before, *flag);
  return recipe;
}

static bool is_bank_selection(const char *pass) {
  return !strcmp(pass, "regbankselect") || !strcmp(pass, "amdgpu-regbankselect") ||
         !strcmp(pass, "amdgpu-regbanklegalize");
}

static bool is_global_isel_pass(const char *pass) {
  return strstr(pass, "legalizer") || strstr(pass, "regbank") || !strcmp(pass, "localizer") ||
         !strcmp(pass, "loadstore-opt") || strstr(pass, "global-isel");
}

bool pass_is_selection(const char *pass) {
  return !strcmp(pass, "irtranslator") || !strcmp(pass, "instruction-select") ||
         (g_str_has_suffix(pass, "-isel") && !is_global_isel_pass(pass));
}

bool selects_instructions(const char *pass) {
  return pass_is_selection(pass) && strcmp(pass, "irtranslator") != 0;
}

static Recipe recipe_for_pipeline(Arena *arena, const Compiler *llc, Strings flags,
                                  const char *pass, const char *triple) {
  const char *first = pass, *last = pass;
  // AMDGPU's bank selection has had three names, and its newest form is two passes.
  if (is_bank_selection(pass) && triple && g_str_has_prefix(triple, "amdgcn")) {
    if (flags_switch_on(flags, "new-reg-bank-select")) {
      first = "amdgpu-regbankselect";
      last = strcmp(pass, first) ? "amdgpu-regbanklegalize" : first;
    } else if (llc->major && strcmp(pass, "amdgpu-regbanklegalize") != 0) {
      first = last =
          llc->major >= 17 && llc->major <= 19 ? "amdgpu-regbankselect" : "regbankselect";
    }
  }
  flags = without_stops(arena, flags);
  bool global = is_global_isel_pass(pass) || (pass_is_selection(pass) && !strstr(pass, "-isel"));
  if (global && !flags_value(flags, "global-isel"))
    PUSH(arena, flags, "-global-isel");
  return (Recipe){
      .before = flags_with(arena, flags, "stop-before", first),
      .after = flags_with(arena, flags, "stop-after", last),
      .compiles_before = !pass_is_selection(pass),
      .pass = last,
      .sole_pass = first == last ? last : NULL,
  };
}

// A file of MIR is its own `before`.
static Recipe recipe_for_mir(Arena *arena, Strings flags, const char *pass) {
  static const char *const pass_choices[] = {"run-pass", "passes", "stop-before", "stop-after"};
  Strings rest = flags_without(arena, flags_without(arena, flags, "start-before"), "start-after");
  for (size_t i = 0; i < COUNT_OF(pass_choices); i++) {
    if (!pass && flags_value(flags, pass_choices[i]))
      return (Recipe){.after = flags};
    rest = flags_without(arena, rest, pass_choices[i]);
  }
  if (pass)
    return (Recipe){.after = flags_with(arena, rest, "run-pass", pass)};
  return (Recipe){
      .after = flags,
      .obstacle =
          "these flags go from MIR to assembly; check one pass of the pipeline with --pass PASS"};
}

Recipe recipe_for(Arena *arena, const Compiler *compiler, Strings flags, const char *pass,
                  const char *triple, bool input_is_mir) {
  if (compiler->tool == TOOL_OPT)
    return recipe_for_opt(arena, flags);
  if (input_is_mir)
    return recipe_for_mir(arena, flags, pass);
  if (pass)
    return recipe_for_pipeline(arena, compiler, flags, pass, triple);
  const char *stop = flags_value(flags, "stop-after");
  Recipe recipe = stop ? recipe_for_pipeline(arena, compiler, flags, stop, triple)
                       : (Recipe){.after = flags, .to_assembly = flags_reach_assembly(flags)};
  recipe.from_input = true;
  return recipe;
}

// Only the registers of generic MIR have types.
static bool has_generic_code(const Function *function) {
  EACH (reg, function->registers)
    if (reg->type.bits)
      return true;
  return function->legalized;
}

static bool is_generic(const Function *before, const Function *after) {
  return !before->selected && !after->selected && (has_generic_code(before) || after->legalized);
}

bool recipe_needs_input(const Recipe *recipe, const Function *before, const Function *after) {
  return recipe->from_input && recipe->pass && !after->is_ir &&
         !is_global_isel_pass(recipe->pass) && (before->is_ir || !is_generic(before, after));
}

const char *recipe_stage_fault(Arena *arena, const Recipe *recipe, const Function *before,
                               const Function *after) {
  if (before->is_ir || !recipe->pass)
    return NULL;
  if (after->is_ir || !is_generic(before, after))
    return arena_printf(arena,
                        "llc gave no generic MIR at %s: that pass is not in this pipeline, "
                        "or it comes after instruction selection",
                        recipe->pass);
  if ((!strcmp(recipe->pass, "legalizer") && (before->legalized || !after->legalized)) ||
      (is_bank_selection(recipe->pass) && (before->bank_selected || !after->bank_selected)))
    return arena_printf(arena, "llc did not stop at %s", recipe->pass);
  return NULL;
}
