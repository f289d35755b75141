#include "harness/campaign/trial.h"

#include "harness/cases/base.h"
#include "harness/read/read.h"
#include "harness/run/process.h"
#include "model/base/clock.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { HANG_COST = 8, MOST_ATTEMPTS = 4, BASE_SECONDS = 1 };

Trial trial_new(Generator *g, const Testbed *testbed, Draft draft) {
  Trial trial = {draft, .document = arena_printf(g->arena, "body: |\n%s", draft_print(g, &draft))};
  EACH (line, draft.lines)
    if (draft_tests(&draft, line)) {
      trial.opcode = line->operation->opcode;
      trial.type = type_name(g->arena, line->main);
    }
  for (uint32_t pass = 0; pass < MAX_PASSES; pass++)
    trial.stages[pass].wanted = testbed->checks[pass];
  return trial;
}

const char *trial_opcodes(Arena *arena, const Trial *trial) {
  Strings opcodes = {0};
  strings_add(arena, &opcodes, trial->opcode);
  EACH (line, trial->draft.lines)
    if (draft_tests(&trial->draft, line))
      strings_add(arena, &opcodes, line->operation->opcode);
  words_sort(opcodes);
  return words_join(arena, opcodes, " ");
}

// NULL if it cannot be read.
static const Function *read_document(Arena *arena, const Testbed *testbed, const char *document) {
  Diagnostic error = {0};
  const Module *module =
      read_mir(arena, "<generated>", arena_printf(arena, "---\nname: f\n%s", document),
               testbed->target.triple, &error);
  return module && module->functions.count ? module->functions.items : NULL;
}

bool trial_is_vacuous(const Testbed *testbed, Solver *solver, const Trial *trial) {
  Arena *arena = arena_new();
  const Function *function = read_document(arena, testbed, trial->document);
  CheckOptions options = testbed_check_options(testbed);
  bool vacuous = !function ||
                 check_case(arena, solver, function, function, &options).verdict == VERDICT_SKIPPED;
  arena_free(arena);
  return vacuous;
}

// Of all that llc prints about a function, the part that every release can read. NULL if the
// function makes a call, which needs more.
static const char *legalized_document(Arena *arena, const Function *function) {
  if (strstr(function->text, "ADJCALLSTACK"))
    return NULL;
  g_autoptr(GString) document = g_string_new("legalized: true\n");
  bool keep = false;
  for (const char *line = function->text; *line;) {
    size_t length = strcspn(line, "\n");
    if (*line != ' ' && length)
      keep = g_str_has_prefix(line, "body:") ||
             ((g_str_has_prefix(line, "stack:") || g_str_has_prefix(line, "constants:")) &&
              line[length - 1] != ']');
    if (keep && strspn(line, " ") < length)
      g_string_append_printf(document, "%.*s\n", (int)length, line);
    line += length + (line[length] == '\n');
  }
  return arena_strdup(arena, document->str);
}

static bool needs_legalizer(const Trial *trial) {
  for (uint32_t pass = FIRST_LATE_PASS; pass < MAX_PASSES; pass++)
    if (trial->stages[pass].wanted)
      return true;
  return trial->stages[PASS_LEGALIZER].wanted;
}

// Sets what the pass is given, and returns whether there is anything.
static bool prepare_stage(Arena *arena, const Testbed *testbed, Trial *trial, uint32_t pass) {
  Stage *stage = &trial->stages[pass];
  const Case *legalizer = &trial->stages[PASS_LEGALIZER].item;
  if (pass == PASS_LEGALIZER ? !needs_legalizer(trial) : !stage->wanted)
    return false;
  stage->item.options = testbed_check_options(testbed);
  if (pass < FIRST_LATE_PASS) {
    stage->item.before = legalizer->before ?: read_document(arena, testbed, trial->document);
    stage->document = stage->item.before ? trial->document : NULL;
  } else if (legalizer->after &&
             (!legalizer->settled || legalizer->result.verdict == VERDICT_UNCHANGED)) {
    stage->item.before = legalizer->after;
    stage->document = legalized_document(arena, legalizer->after);
  }
  return stage->document;
}

static const char *compile_pass(Arena *arena, const Testbed *testbed, Trials trials, uint32_t pass,
                                double deadline) {
  LIST(Stage *) stages = {0};
  g_autoptr(GString) text = g_string_new("");
  EACH (trial, trials)
    if (prepare_stage(arena, testbed, trial, pass)) {
      g_string_append_printf(text, "---\nname: f%u\n%s...\n", stages.count,
                             trial->stages[pass].document);
      PUSH(arena, stages, &trial->stages[pass]);
    }
  if (!stages.count)
    return NULL;
  const char *name = testbed->vocabulary.platform->passes[pass];
  CompiledFunctions compiled =
      testbed_compile(arena, testbed, name, arena_strdup(arena, text->str), deadline);
  for (uint32_t i = 0; i < MIN(stages.count, compiled.count); i++) {
    if (compiled.items[i].fate == FATE_ERROR)
      return compiled.items[i].message;
    case_take_output(&stages.items[i]->item, &compiled.items[i]);
  }
  return NULL;
}

static double thread_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// A timeout this short may pass while the thread is not running at all. So that what is found does
// not depend on the machine's load, such a case is tried again for longer.
static Result check_in_cpu_time(Arena *arena, Solver *solver, const Case *item) {
  CheckOptions options = item->options;
  for (int attempt = 1;; attempt++) {
    double start = clock_seconds(), used = thread_seconds();
    Result result = check_case(arena, solver, item->before, item->after, &options);
    double passed = clock_seconds() - start;
    used = thread_seconds() - used;
    if (result.verdict != VERDICT_TESTED || passed < options.timeout ||
        used > item->options.timeout / 2 || attempt == MOST_ATTEMPTS)
      return result;
    options.timeout *= 3;
  }
}

void trial_check(Arena *arena, Solver *solver, Case *item) {
  if (item->settled)
    return;
  Arena *scratch = arena_new();
  Result result = check_in_cpu_time(scratch, solver, item);
  item->result = (Result){.verdict = result.verdict,
                          .reason = result.reason ? arena_strdup(arena, result.reason) : NULL,
                          .kind = result.kind ? arena_strdup(arena, result.kind) : NULL,
                          .seconds = result.seconds};
  arena_free(scratch);
}

const char *trial_weigh(Arena *arena, const Testbed *testbed, Solver *solver, const char *pass,
                        const char *text, Case *item) {
  if (!testbed->options->base || !verdict_is_failure(item->result.verdict))
    return NULL;
  CampaignOptions options = *testbed->options;
  options.compiler = options.base;
  Testbed other = *testbed;
  other.options = &options;
  const Compiled *compiled = testbed_compile(arena, &other, pass, text, 0).items;
  if (compiled->fate == FATE_ERROR)
    return compiled->message;
  Case base = {.before = item->before, .options = item->options};
  case_take_output(&base, compiled);
  trial_compare_with_base(arena, solver, item, &base);
  return NULL;
}

void trial_compare_with_base(Arena *arena, Solver *solver, Case *item, Case *base) {
  base->options.timeout = MAX(base->options.timeout, BASE_SECONDS);
  trial_check(arena, solver, base);
  item->excused = case_is_mishandled(base);
}

const char *trials_run(Arena *arena, const Testbed *testbed, Solver *solver, Trials trials,
                       double deadline) {
  for (uint32_t pass = 0; pass < MAX_PASSES && clock_seconds() < deadline; pass++) {
    const char *error = compile_pass(arena, testbed, trials, pass, deadline);
    if (error)
      return error;
  }
  EACH (trial, trials) {
    if (clock_seconds() >= deadline)
      break;
    for (Stage *stage = trial->stages; stage < trial->stages + MAX_PASSES; stage++) {
      stage->checked = stage->wanted && stage->document;
      if (!stage->checked)
        continue;
      trial_check(arena, solver, &stage->item);
      if (!verdict_is_failure(stage->item.result.verdict))
        continue;
      const char *pass = testbed->vocabulary.platform->passes[stage - trial->stages];
      const char *error =
          trial_weigh(arena, testbed, solver, pass,
                      testbed_file(arena, testbed, pass, stage->document), &stage->item);
      if (error)
        return error;
    }
    trial->finished = true;
  }
  return NULL;
}

uint32_t case_cost(const Case *item) {
  if (!item->settled || item->after)
    return 0;
  return item->result.verdict == VERDICT_HANG ? HANG_COST : 1;
}
