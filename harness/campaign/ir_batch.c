#include "harness/campaign/ir_batch.h"

#include "harness/campaign/ir/vary.h"
#include "harness/campaign/ir_suspects.h"
#include "harness/campaign/trial.h"
#include "harness/cases/base.h"
#include "harness/cases/plan.h"
#include "harness/read/read.h"
#include "harness/run/process.h"
#include "model/base/clock.h"
#include "model/exec/flow.h"

#include <glib.h>
#include <llvm-c/Core.h>

enum { SHRINK_ROUNDS = 4, SHRINKS_AT_ONCE = 16, CRASHES_AT_ONCE = 3 };
enum { LOOP_FACTOR = 20, LOOP_SECONDS = 5 };

const char *ir_test_file(Arena *arena, const char *flags, const char *module) {
  return arena_printf(arena, "; RUN: llc %s %%s -o -\n%s",
                      words_quote(arena, words_between_spaces(arena, flags)), module);
}

const char *ir_module(Arena *arena, Sketches sketches) {
  g_autoptr(GString) text = g_string_new("");
  Strings declarations = {0};
  for (uint32_t i = 0; i < sketches.count; i++) {
    Printed printed = sketch_print(arena, &sketches.items[i], arena_printf(arena, ".%u", i));
    g_string_append(text, printed.definition);
    EACH (declaration, printed.shared)
      strings_add(arena, &declarations, *declaration);
  }
  return arena_printf(arena, "%s%s\n", text->str, words_join(arena, declarations, "\n"));
}

Cases ir_cases(Arena *arena, const CampaignOptions *options, const Compiler *compiler,
               const char *file, double deadline) {
  Request request = {
      .compiler = compiler,
      .compile_seconds = options->compile_seconds,
      .compile_megabytes = options->compile_megabytes,
      .short_functions = true,
      .deadline = deadline,
      .options = {.strict_poison = options->strict_poison, .timeout = options->ir_timeout},
      .timeout_given = true};
  return batches_load(arena, &request,
                      plan_source(arena, &request, (SourceFile){"<generated>.ll", .text = file}));
}

const char *ir_compiler_error(const Case *item) {
  return item->result.verdict == VERDICT_ERROR && !item->error.path ? item->result.reason : NULL;
}

const char *ir_weigh(Arena *arena, const CampaignOptions *options, Solver *solver, const char *file,
                     Case *item) {
  if (!options->base || !verdict_is_failure(item->result.verdict))
    return NULL;
  Case *base = ir_cases(arena, options, options->base, file, 0).items;
  if (ir_compiler_error(base))
    return ir_compiler_error(base);
  trial_compare_with_base(arena, solver, item, base);
  return NULL;
}

// Each program that llc declines costs a run of it.
static bool suits(const Architecture *architecture, const Sketch *sketch) {
  EACH (argument, sketch->arguments)
    if (!architecture_passes(architecture, argument->type))
      return false;
  EACH (line, sketch->lines)
    if (architecture->lacks_fp128 && strstr(line->text, "fp128"))
      return false;
  return true;
}

// A change of one word can name an intrinsic that does not exist, which the reader lets pass.
static bool is_valid(const Testbed *testbed, const Sketch *sketch) {
  if (!suits(testbed->repertoire.architecture, sketch))
    return false;
  EACH (line, sketch->lines)
    if (starts_with(line->opcode, "llvm.") &&
        !LLVMLookupIntrinsicID(line->opcode, strlen(line->opcode)))
      return false;
  Arena *arena = arena_new();
  Diagnostic error = {0};
  const Module *module =
      read_ir(arena, "", sketch_text(arena, sketch, ""), testbed->repertoire.triple, &error);
  bool valid = module && module->functions.count == 1 &&
               !module->functions.items->malformed.message && !module->functions.items->unsupported;
  arena_free(arena);
  return valid;
}

static void name_by_last_line(Arena *arena, Specimen *specimen) {
  specimen->opcode = "ret";
  specimen->type = specimen->sketch.result;
  EACH (line, specimen->sketch.lines)
    if (sketch_tests(line)) {
      specimen->opcode = line->opcode;
      specimen->type = ir_type_name(arena, statement_main_type(line));
    }
}

bool ir_batch_add(IrBatch *batch, Generator *g, Specimen specimen) {
  if (!specimen.sketch.lines.count ||
      ir_suspects_avoid(batch->testbed->ir_suspects, g, batch->pipeline.selector,
                        &specimen.sketch) ||
      !is_valid(batch->testbed, &specimen.sketch))
    return false;
  if (!specimen.opcode)
    name_by_last_line(batch->arena, &specimen);
  PUSH(batch->arena, batch->specimens, specimen);
  return true;
}

// Two programs may be valid apart and not together, as when they declare one name differently.
static const char *compile_all(IrBatch *batch, const CampaignOptions *options, Specimen *specimens,
                               uint32_t count) {
  Arena *arena = batch->arena;
  Sketches sketches = {0};
  for (uint32_t i = 0; i < count; i++)
    PUSH(arena, sketches, specimens[i].sketch);
  if (!count)
    return NULL;
  Cases cases = ir_cases(arena, options, options->compiler,
                         ir_test_file(arena, batch->pipeline.flags, ir_module(arena, sketches)),
                         batch->deadline);
  if (ir_compiler_error(cases.items))
    return ir_compiler_error(cases.items);
  if (cases.count != count && count > 1)
    return compile_all(batch, options, specimens, count / 2)
               ?: compile_all(batch, options, specimens + count / 2, count - count / 2);
  for (uint32_t i = 0; i < count; i++) {
    Case *item = &specimens[i].item;
    *item = cases.items[i];
    if (!item->settled && flow_of(arena, item->before).loops.count)
      item->options.timeout =
          MAX(item->options.timeout, MIN(LOOP_SECONDS, LOOP_FACTOR * options->ir_timeout));
  }
  return NULL;
}

static bool fails_alike(const Case *a, const Case *b) {
  return a->result.verdict == b->result.verdict && !g_strcmp0(a->result.kind, b->result.kind) &&
         !g_strcmp0(a->running, b->running);
}

// A failure, and how many of the programs that are one step simpler do not fail alike.
typedef struct {
  Specimen *specimen;
  Sketches simpler;
  uint32_t tried;
  uint32_t first, end; // its candidates in this round
} Shrinking;
typedef LIST(Shrinking) Shrinkings;

// One operation is enough to learn from. Triage takes out the rest.
static Shrinking shrinking_of(Arena *arena, Specimen *specimen) {
  uint32_t operations = 0;
  EACH (line, specimen->sketch.lines)
    operations += sketch_tests(line);
  return (Shrinking){specimen,
                     operations > 1 ? sketch_shrinks(arena, &specimen->sketch) : (Sketches){0}};
}

// Each crash costs a start of llc, so fewer are tried at once.
static void offer_candidates(IrBatch *batch, Shrinking *s, Specimens *candidates) {
  uint32_t most = s->specimen->item.after ? SHRINKS_AT_ONCE : CRASHES_AT_ONCE;
  for (s->first = candidates->count;
       s->tried < s->simpler.count && candidates->count < s->first + most; s->tried++)
    if (is_valid(batch->testbed, &s->simpler.items[s->tried]))
      PUSH(batch->arena, *candidates, {s->simpler.items[s->tried]});
  s->end = candidates->count;
}

// A part of a program should not take much longer to refute than the whole did.
static void take_first_failing(IrBatch *batch, Shrinking *s, Specimens candidates) {
  double enough = MAX(batch->testbed->options->ir_timeout, 3 * s->specimen->item.result.seconds);
  for (Specimen *smaller = candidates.items + s->first; smaller < candidates.items + s->end;
       smaller++) {
    smaller->item.options.timeout = MIN(smaller->item.options.timeout, enough);
    trial_check(batch->arena, batch->solver, &smaller->item);
    if (fails_alike(&smaller->item, &s->specimen->item)) {
      *s->specimen = *smaller;
      *s = shrinking_of(batch->arena, s->specimen);
      return;
    }
  }
}

// All failures of the batch share each run of llc. A hang is too dear to repeat, and a
// candidate that hangs is of no use, so it is stopped early.
static const char *shrink_failures(IrBatch *batch) {
  Arena *arena = batch->arena;
  CampaignOptions hasty = *batch->testbed->options;
  hasty.compile_seconds /= 4;
  Shrinkings all = {0};
  EACH (specimen, batch->specimens)
    if (verdict_is_failure(specimen->item.result.verdict) &&
        specimen->item.result.verdict != VERDICT_HANG)
      PUSH(arena, all, shrinking_of(arena, specimen));
  for (int round = 0; round < SHRINK_ROUNDS && clock_seconds() < batch->deadline; round++) {
    Specimens candidates = {NEW(arena, Specimen, 1), 0, 1};
    EACH (s, all)
      offer_candidates(batch, s, &candidates);
    const char *error = compile_all(batch, &hasty, candidates.items, candidates.count);
    if (error || clock_seconds() >= batch->deadline)
      return error;
    EACH (s, all)
      take_first_failing(batch, s, candidates);
  }
  return NULL;
}

static const char *file_of(const IrBatch *batch, const Specimen *specimen) {
  const char *note =
      batch->testbed->options->strict_poison ? "; Check with --strict-poison.\n" : "";
  return ir_test_file(
      batch->arena, batch->pipeline.flags,
      arena_printf(batch->arena, "%s%s", note, sketch_text(batch->arena, &specimen->sketch, "")));
}

const char *ir_batch_run(IrBatch *batch) {
  const char *error =
      compile_all(batch, batch->testbed->options, batch->specimens.items, batch->specimens.count);
  if (error)
    return error;
  uint32_t checked = 0, count = batch->specimens.count;
  while (checked < count && clock_seconds() < batch->deadline)
    trial_check(batch->arena, batch->solver, &batch->specimens.items[checked++].item);
  batch->specimens.count = checked;
  error = shrink_failures(batch);
  EACH (specimen, batch->specimens) {
    ir_suspects_learn(batch->testbed->ir_suspects, batch->pipeline.selector, &specimen->sketch,
                      &specimen->item);
    if (!verdict_is_failure(specimen->item.result.verdict))
      continue;
    name_by_last_line(batch->arena, specimen);
    error = error
                ?: ir_weigh(batch->arena, batch->testbed->options, batch->solver,
                            file_of(batch, specimen), &specimen->item);
  }
  batch->finished = !error && checked == count;
  return error;
}

static const char *opcodes_of(Arena *arena, const Specimen *specimen) {
  Strings opcodes = WORDS(arena, specimen->opcode);
  EACH (line, specimen->sketch.lines)
    if (sketch_tests(line))
      strings_add(arena, &opcodes, line->opcode);
  words_sort(opcodes);
  return words_join(arena, opcodes, " ");
}

void ir_batch_store(const IrBatch *batch, Journal *journal, const char *origin) {
  EACH (specimen, batch->specimens) {
    Finding about = {.origin = origin,
                     .target = batch->testbed->name,
                     .pass = selector_names[batch->pipeline.selector],
                     .opcode = specimen->opcode,
                     .type = specimen->type};
    if (journal_keeps_text(&specimen->item)) {
      about.opcodes = opcodes_of(batch->arena, specimen);
      about.text = file_of(batch, specimen);
    }
    journal_add_case(journal, about, &specimen->item);
  }
}
