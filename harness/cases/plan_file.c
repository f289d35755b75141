// From one file, through its RUN lines, to batches.
#include "harness/cases/planner.h"

#include "harness/cases/input.h"
#include "harness/read/outline.h"
#include "harness/read/read.h"
#include "harness/read/run_line.h"
#include "harness/read/text.h"
#include "harness/run/process.h"
#include "harness/run/split.h"

#include <glib.h>

Batch planner_batch(const Planner *planner, BatchKind kind, SourceFile input) {
  const Request *request = planner->request;
  Batch batch = {.kind = kind, .input = input, .only = request->function};
  batch.common =
      (Case){.file = input.path, .function = "", .config = "", .options = request->options};
  return batch;
}

void planner_add(Planner *planner, Batch batch, Strings source) {
  Arena *arena = planner->arena;
  words_append(arena, &batch.common.source, source);
  if (planner->request->target)
    words_append(arena, &batch.common.source, WORDS(arena, "--target", planner->request->target));
  if (batch.input.text && !batch.entry)
    batch.common.piped[0] = batch.input;
  if (batch.after.text && !batch.entry)
    batch.common.piped[1] = batch.after;
  PUSH(arena, planner->batches, batch);
}

void planner_error(Planner *planner, const char *file, Diagnostic error) {
  Batch batch = planner_batch(planner, BATCH_SETTLED, (SourceFile){.path = file});
  case_settle_error(&batch.common, error);
  batch.common = case_copy(planner->arena, &batch.common);
  PUSH(planner->arena, planner->batches, batch);
}

static void add_settled(Planner *planner, Batch batch, Verdict verdict, const char *reason) {
  batch.kind = BATCH_SETTLED;
  batch.common.line = batch.common.run_line;
  case_settle(&batch.common, verdict, reason);
  PUSH(planner->arena, planner->batches, batch);
}

// A missing compiler is reported once.
static const Compiler *need_compiler(Planner *planner, Build build, Tool tool, const char *file) {
  const Request *request = planner->request;
  const Compiler **found = &planner->compilers[build][tool];
  if (build == BUILD_TESTED && request->compiler && request->compiler->tool == tool)
    return request->compiler;
  if (planner->sought[build][tool])
    return *found;
  planner->sought[build][tool] = true;
  const char *given[] = {[TOOL_LLC] = request->llc, [TOOL_OPT] = request->opt}, *error = NULL;
  *found = build == BUILD_BASE
               ? compiler_of_build(planner->arena, tool, request->base_llc, &error)
               : compiler_find(planner->arena, tool, given[tool], given[!tool], &error);
  if (!*found)
    planner_error(planner, file, (Diagnostic){.message = error});
  return *found;
}

// What --target states takes the place of what the flags state.
static Strings retarget(Arena *arena, Strings flags, const char *text) {
  TargetName target = target_name_parse(arena, text);
  if (target.triple)
    flags = flags_without(arena, flags_without(arena, flags, "mtriple"), "march");
  if (target.cpu)
    flags = flags_without(arena, flags, "mcpu");
  if (target.features)
    flags = flags_without(arena, flags, "mattr");
  Strings all = target_name_flags(arena, target);
  words_append(arena, &all, flags);
  return all;
}

// The words with which `lowproof eval` picks this command.
static Strings command_source(const Planner *planner, SourceFile input,
                              const TestCommand *command) {
  Arena *arena = planner->arena;
  Strings words = WORDS(arena, input.path);
  if (command->line)
    words_append(arena, &words,
                 WORDS(arena, "--run-line", arena_printf(arena, "%u", command->line)));
  else
    EACH (flag, command->flags)
      PUSH(arena, words, arena_printf(arena, "--flag=%s", *flag));
  if (command->step)
    words_append(arena, &words,
                 WORDS(arena, "--run-step", arena_printf(arena, "%u", command->step)));
  if (planner->request->pass)
    words_append(arena, &words, WORDS(arena, "--pass", planner->request->pass));
  return words;
}

typedef struct {
  SourceFile input;
  FileOrigin origin;
  Arena *scratch;
  const char *text; // in `scratch`
  bool is_mir;
  const char *triple; // as its IR says, or NULL
} TestFile;

void note_float_flags(CheckOptions *options, Strings flags) {
  options->loose_floats |= flags_loosen_floats(flags);
  options->fuses_floats |= flags_fuse_floats(flags);
}

static bool refuse_if_malformed(Planner *planner, const TestFile *file,
                                const TestCommand *command) {
  const char *path = file->input.path;
  if (command->error)
    planner_error(planner, path,
                  (Diagnostic){.path = path, .line = command->line, .message = command->error});
  return command->error;
}

static void add_skipped(Planner *planner, const TestFile *file, const char *reason) {
  if (file->origin != ORIGIN_PAIR)
    add_settled(planner, planner_batch(planner, BATCH_SETTLED, file->input), VERDICT_SKIPPED,
                reason);
}

// The file as the command gets it, as far as that can be told with no compiler.
static TestFile file_for(const TestFile *whole, const TestCommand *command) {
  TestFile file = *whole;
  Compiled ignored;
  const char *text = steps_apply(file.scratch, command->input, file.text, NULL, &ignored);
  if (text && text != file.text) {
    file.is_mir = text_is_mir(text);
    file.triple = read_outline(file.scratch, text, NULL)->triple;
  }
  EACH (step, command->input)
    if (step->kind == STEP_COMPILE) {
      file.is_mir = step->tool == TOOL_LLC;
      file.triple = flags_triple(file.scratch, step->flags, file.triple);
    }
  return file;
}

static Batch command_batch(Planner *planner, BatchKind kind, const TestFile *file,
                           const TestCommand *command, Strings flags) {
  Batch batch = planner_batch(planner, kind, file->input);
  batch.target = flags_target(planner->arena, flags);
  batch.flags = flags;
  batch.steps = command->input;
  batch.prefixes = command->prefixes;
  batch.expects_failure = command->expects_failure;
  const char *aborts = flags_value(flags, "global-isel-abort");
  batch.expects_gaps = command->line && aborts && strcmp(aborts, "1") != 0;
  batch.common.run_line = command->line;
  note_float_flags(&batch.common.options, flags);
  return batch;
}

// Adds the words that name the compiler, unless they are there.
static void name_compiler(Arena *arena, Strings *source, const Compiler *compiler) {
  uint32_t count = source->count;
  strings_add(arena, source, compiler->tool == TOOL_LLC ? "--llc" : "--opt");
  if (source->count > count)
    PUSH(arena, *source, compiler->path);
}

// Gives the batch this build's compilers and the recipe for them. False if one is missing.
static bool equip(Planner *planner, Build build, const TestFile *file, Tool tool, Strings flags,
                  Batch *batch) {
  Arena *arena = planner->arena;
  const Compiler *compiler = need_compiler(planner, build, tool, file->input.path);
  if (!compiler)
    return false;
  InputSteps steps = {0};
  EACH (step, batch->steps)
    PUSH(arena, steps, *step);
  EACH (step, steps)
    if (step->kind == STEP_COMPILE &&
        !(step->compiler = need_compiler(planner, build, step->tool, file->input.path)))
      return false;
  batch->steps = steps;
  batch->recipe = recipe_for(arena, compiler, flags, planner->request->pass,
                             flags_triple(arena, flags, file->triple), file->is_mir);
  batch->common.compiler = compiler;
  batch->common.options.release = compiler->major;
  batch->common.flags = batch->recipe.obstacle ? flags : batch->recipe.after;
  batch->common.config = words_join(arena, batch->common.flags, " ");
  return true;
}

static void plan_compile(Planner *planner, const TestFile *whole, const TestCommand *command) {
  Arena *arena = planner->arena;
  const Request *request = planner->request;
  TestFile file = file_for(whole, command);
  Tool tool = command->tool;
  Strings flags = retarget(arena, command->flags, request->target);
  Batch batch = command_batch(planner, BATCH_COMPILE, &file, command, flags);
  batch.common.config = words_join(arena, flags, " ");
  if (command->obstacle) {
    add_settled(planner, batch, command->expects_failure ? VERDICT_SKIPPED : VERDICT_UNSUPPORTED,
                command->obstacle);
    return;
  }
  if (tool == TOOL_OPT && request->pass && !opt_runs_pass(flags, request->pass)) {
    tool = TOOL_LLC;
    flags = target_name_flags(arena, batch.target);
  }
  Batch base = batch;
  if (!equip(planner, BUILD_TESTED, &file, tool, flags, &batch) ||
      (request->base_llc && !equip(planner, BUILD_BASE, &file, tool, flags, &base)))
    return;
  batch.base = request->base_llc ? arena_copy(arena, &base, sizeof base) : NULL;
  Strings source = command_source(planner, file.input, command);
  name_compiler(arena, &source, batch.common.compiler);
  EACH (step, batch.steps)
    if (step->kind == STEP_COMPILE)
      name_compiler(arena, &source, step->compiler);
  planner_add(planner, batch, source);
}

static void plan_checks(Planner *planner, const TestFile *whole, TestCommands commands) {
  Arena *arena = planner->arena;
  Strings seen = {0};
  EACH (command, commands) {
    if (refuse_if_malformed(planner, whole, command) || !command->prefixes.count)
      continue;
    Batch batch = command_batch(planner, BATCH_CHECKS, whole, command, command->flags);
    batch.common.config = words_join(arena, command->prefixes, ",");
    batch.recipe.to_assembly = command->tool == TOOL_LLC && flags_reach_assembly(command->flags);
    const char *flag;
    Strings passes = flags_passes(arena, command->flags, &flag);
    batch.common.sole_pass = passes.count == 1 ? passes.items[0] : NULL;
    // RUN lines with the same prefixes, input and target ask the same question.
    uint32_t questions = seen.count;
    Strings terms = batch.recipe.to_assembly ? flags_of_meaning(arena, command->flags)
                                             : target_name_flags(arena, batch.target);
    strings_add(arena, &seen,
                arena_printf(arena, "%s %s %p", batch.common.config, words_join(arena, terms, " "),
                             (const void *)command->input.items));
    if (seen.count == questions)
      continue;
    Strings source = command_source(planner, whole->input, command);
    PUSH(arena, source, "--checks");
    if (command->expects_failure)
      add_settled(planner, batch, VERDICT_SKIPPED, "the RUN line expects a failure");
    else if (!command->follows_test || steps_compile(command->input))
      add_settled(planner, batch, VERDICT_UNSUPPORTED,
                  "the CHECK lines are about something other than the test's own functions");
    else
      planner_add(planner, batch, source);
  }
  if (!seen.count)
    add_skipped(planner, whole, "no RUN line gives llc's output to FileCheck");
}

// How clang would have had the back end compile a module that has no RUN line.
static Strings program_flags(Arena *arena, const char *text) {
  Strings flags = WORDS(arena, "-O2");
  if (strstr(text, "!\"PIC Level\", i32 1") || strstr(text, "!\"PIC Level\", i32 2"))
    PUSH(arena, flags, "-relocation-model=pic");
  return flags;
}

// The commands that the request means: those of its own flags, or else the file's.
static TestCommands chosen_commands(const Planner *planner, const TestFile *file) {
  Arena *arena = planner->arena;
  const Request *request = planner->request;
  TestCommands all = request->has_flags ? (TestCommands){0} : test_commands(arena, file->text);
  TestCommands chosen = {0};
  EACH (command, all)
    if ((!request->run_line || request->run_line == command->line) &&
        (!request->run_step || request->run_step == MAX(command->step, 1)))
      PUSH(arena, chosen, *command);
  if (all.count || request->run_line)
    return chosen;
  Strings flags = request->flags;
  bool is_opt = !file->is_mir && (flags_value(flags, "passes") || flags_value(flags, "p") ||
                                  flags_value(flags, "S") || (request->opt && !request->llc));
  if (request->has_flags || request->pass)
    PUSH(arena, chosen, (TestCommand){.tool = is_opt ? TOOL_OPT : TOOL_LLC, .flags = flags});
  if (request->checks)
    PUSH(arena, chosen,
         (TestCommand){.prefixes = WORDS(arena, "CHECK"),
                       .follows_test = true,
                       .flags = file->is_mir ? WORDS(arena, "-run-pass=none") : flags});
  return chosen;
}

// Alive2 pairs @src with @tgt, and @srcX with @tgtX. LLVM's own tests use such names too.
static bool is_pair(const Split *split, bool has_commands) {
  bool has_source = false, has_target = false;
  EACH (function, split->functions) {
    if (has_commands && strlen(function->name) != 3)
      continue;
    has_source |= g_str_has_prefix(function->name, "src");
    has_target |= g_str_has_prefix(function->name, "tgt");
  }
  return has_source && has_target;
}

static bool is_program(const Planner *planner, const TestFile *file) {
  return !file->is_mir && file->origin != ORIGIN_PAIR &&
         (file->triple || planner->request->target) &&
         !read_run_lines(file->scratch, file->text).count;
}

static void plan_without_commands(Planner *planner, const TestFile *file) {
  const char *path = file->input.path;
  Diagnostic error = {.path = path};
  if (planner->request->run_line) {
    error.line = planner->request->run_line;
    error.message = "no RUN line that runs llc or opt starts here";
  } else if (is_program(planner, file)) {
    plan_compile(planner, file, &(TestCommand){.flags = program_flags(planner->arena, file->text)});
    return;
  } else if (file->origin != ORIGIN_NAMED || strstr(file->text, "RUN:")) {
    add_skipped(planner, file, "no RUN line runs llc or opt");
    return;
  } else {
    const Module *module = read_module(file->scratch, path, file->text, NULL, &error);
    for (uint32_t i = 0; module && !error.message && i < module->functions.count; i++)
      error = module->functions.items[i].malformed;
    if (!error.message)
      error =
          (Diagnostic){.path = path,
                       .message = "the file has no RUN line and no @src and @tgt; give the "
                                  "compiler's flags after --, or use --target, --pass or --after"};
  }
  planner_error(planner, path, error);
}

static void plan_text(Planner *planner, TestFile *file) {
  Arena *arena = planner->arena;
  const Request *request = planner->request;
  Split split = split_module(file->scratch, file->text);
  file->is_mir = split.is_mir;
  file->triple = read_outline(file->scratch, file->text, NULL)->triple;
  TestCommands commands = chosen_commands(planner, file);
  bool asks_for_side = request->has_flags || request->pass || request->checks || request->run_line;
  bool wants_other = request->function && !g_str_has_prefix(request->function, "src") &&
                     (request->allow_single || commands.count);
  bool pair = !wants_other && is_pair(&split, commands.count);
  if (!asks_for_side && (pair || request->allow_single)) {
    Batch batch = planner_batch(planner, pair ? BATCH_PAIR : BATCH_SINGLE, file->input);
    batch.target = test_commands_target(arena, commands);
    planner_add(planner, batch, WORDS(arena, file->input.path));
  } else if (!commands.count) {
    plan_without_commands(planner, file);
  } else if (request->checks) {
    plan_checks(planner, file, commands);
  } else {
    EACH (command, commands)
      if (!refuse_if_malformed(planner, file, command))
        plan_compile(planner, file, command);
  }
}

void plan_file(Planner *planner, const char *path, FileOrigin origin) {
  TestFile file = {.origin = origin, .scratch = arena_new()};
  Diagnostic error = {0};
  if (input_open(planner->arena, planner->request, path, &file.input, &error) &&
      (file.text = input_text(file.scratch, file.input, &error)))
    plan_text(planner, &file);
  else
    planner_error(planner, file.input.path, error);
  arena_free(file.scratch);
}

Batches plan_source(Arena *arena, const Request *request, SourceFile input) {
  Planner planner = {.arena = arena, .request = request};
  TestFile file = {input, ORIGIN_FOLDER, arena_new(), .text = input.text};
  plan_text(&planner, &file);
  arena_free(file.scratch);
  return planner.batches;
}
