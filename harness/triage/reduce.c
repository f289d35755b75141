// Reduces all samples in step, so that their candidates share compiler runs.
#include "harness/read/read.h"
#include "harness/run/flags.h"
#include "harness/triage/edits.h"
#include "harness/triage/llvm_reduce.h"

#include <string.h>

enum { MOST_ROUNDS = 200, CANDIDATES_PER_ROUND = 6 };
static const double DEAR_SECONDS = 0.1;

typedef struct {
  Sample *sample;
  const Case *original;
  Strings seen;          // the programs that it has been
  Strings edits;         // of the present one
  uint32_t first, next;  // where among them the tries began, and how many have been made
  LIST(Program *) tried; // in this round
  bool done;
} Reduction;

// A program that llc would refuse costs a run of its own, so our reader and meanings look first.
static bool makes_sense(const Program *original, const char *text, const char *function) {
  if (!function || !original->item.before)
    return true;
  Arena *arena = arena_new();
  Diagnostic error = {0};
  const CheckOptions *options = &original->item.options;
  const Module *module = read_module(arena, "", text, options->triple, &error);
  const Function *edited = module ? module_function(module, function) : NULL;
  Result failure = {0};
  // A crash needs no meaning.
  bool sound = edited && !edited->malformed.message &&
               ((edited->is_ir && original->item.result.verdict == VERDICT_CRASH) ||
                check_run(arena, edited, NULL, options, (Bindings){0}, &failure) ||
                !check_run(arena, original->item.before, NULL, options, (Bindings){0}, &failure));
  arena_free(arena);
  return sound;
}

static bool has_been(const Reduction *r, const char *text) {
  EACH (earlier, r->seen)
    if (!strcmp(*earlier, text))
      return true;
  return false;
}

static bool is_dear(const Reduction *r) { return r->original->result.seconds > DEAR_SECONDS; }

static void propose(Judge *judge, Reduction *r) {
  const Program *program = r->sample->program;
  bool hangs = program->item.result.verdict == VERDICT_HANG;
  // Sharing a run of the compiler saves little if checking is dear, and then all the rest wait.
  uint32_t most = hangs ? 1 : is_dear(r) ? judge_jobs(judge) : CANDIDATES_PER_ROUND;
  for (r->tried.count = 0; r->next < r->edits.count && r->tried.count < most; r->next++) {
    const char *text = r->edits.items[(r->first + r->next) % r->edits.count];
    const char *function =
        program_is_bare(&(Program){.text = text}) || text_is_sketch(text) ? "f" : program->function;
    if (has_been(r, text) || !makes_sense(program, text, function))
      continue;
    Program *candidate = judge_program(judge, program->setup, text, function);
    candidate->alone |= hangs || is_dear(r);
    candidate->is_hasty = r->sample->recorded && !hangs;
    candidate->timeout = patience_after(r->original, r->sample->recorded);
    PUSH(judge_arena(judge), r->tried, candidate);
  }
  r->done = !r->tried.count;
}

static void start_from(Arena *arena, Reduction *r, Program *program, Editor *editor) {
  r->sample->program = program;
  // What has just been refused is likely to be refused again, so dear tries leave it for last.
  uint32_t before = r->edits.count;
  uint32_t reached = before && is_dear(r) ? (r->first + r->next - r->tried.count) % before : 0;
  r->edits = editor ? editor(arena, program) : (Strings){0};
  r->first = reached ? reached * r->edits.count / before : 0;
  r->next = 0;
  PUSH(arena, r->seen, program->text);
}

// Takes each edit that keeps the fault, and then edits that, unless one is enough.
static void reduce(Judge *judge, Samples samples, bool (*wanted)(const Program *), Editor *editor,
                   bool once) {
  Arena *arena = arena_new();
  LIST(Reduction) all = {0};
  EACH (sample, samples) {
    if (!sample_is_reducible(sample) || !wanted(sample->program))
      continue;
    PUSH(arena, all, {.sample = sample, .original = &sample->program->item});
    start_from(arena, &all.items[all.count - 1], sample->program, editor);
  }
  for (uint32_t round = 0, active = all.count; active && round < MOST_ROUNDS; round++) {
    active = 0;
    EACH (r, all) {
      if (!r->done)
        propose(judge, r);
      active += !r->done;
    }
    judge_run(judge);
    EACH (r, all)
      for (uint32_t i = 0; !r->done && i < r->tried.count; i++)
        if (keeps_fault(arena, &r->tried.items[i]->item, r->original)) {
          start_from(arena, r, r->tried.items[i], once ? NULL : editor);
          break;
        }
  }
  arena_free(arena);
}

// Most of a campaign's programs are one instruction already.
static bool is_not_isolated(const Program *program) {
  Arena *arena = arena_new();
  Strings alone = isolate_instructions(arena, program);
  bool isolated = alone.count == 1 && !strcmp(alone.items[0], program->text);
  arena_free(arena);
  return !isolated;
}

// Each try at a hang takes seconds, and its type is part of its cause.
static bool is_quick(const Program *program) {
  return program->item.result.verdict != VERDICT_HANG;
}

static bool is_quick_and_not_isolated(const Program *program) {
  return is_quick(program) && is_not_isolated(program);
}

static bool is_quick_ir(const Program *program) {
  return (is_quick(program) || program->setup->compile_seconds < QUICK_COMPILE_SECONDS) &&
         !program_is_mir(program);
}

bool sample_is_wrong_loop(const Sample *sample) {
  const Case *item = sample_case(sample);
  return sample->recorded && sample_is_reducible(sample) &&
         item->result.verdict == VERDICT_REFUTED && item->after && item->after->is_assembly &&
         has_loop(item->before);
}

// Of those that are wrong loops, or else of the others.
static void reduce_some_ir(Judge *judge, Samples samples, bool loops, Editor *editor) {
  Samples chosen = {NEW(judge_arena(judge), Sample, samples.count), samples.count, samples.count};
  for (uint32_t i = 0; i < samples.count; i++)
    if (sample_is_wrong_loop(&samples.items[i]) == loops)
      chosen.items[i] = samples.items[i];
  reduce(judge, chosen, is_quick_ir, editor, false);
  for (uint32_t i = 0; i < samples.count; i++)
    samples.items[i].program = chosen.items[i].program ?: samples.items[i].program;
}

// A file that the user names is about one fault, so what is left of it must fail in the same pass.
static void reduce_ir(Judge *judge, Samples samples) {
  Arena *arena = judge_arena(judge);
  Programs originals = {0}, changed = {0};
  EACH (sample, samples)
    PUSH(arena, originals, sample->program);
  reduce_some_ir(judge, samples, true, straighten_ir);
  reduce_some_ir(judge, samples, false, simplify_ir);
  EACH (sample, samples)
    if (sample_is_wrong_loop(sample))
      PUSH(arena, changed, sample->program);
  for (int blamed = 0; blamed < 2; blamed++) {
    for (uint32_t i = 0; i < originals.count; i++) {
      Sample *sample = &samples.items[i];
      Program *original = originals.items[i];
      if (sample->recorded || sample->program == original)
        continue;
      PUSH(arena, changed, original);
      PUSH(arena, changed, sample->program);
      const char *pass = original->item.blame.pass;
      if (blamed && pass && !strstr(pass, "..") && !blames_pass(&sample->program->item, pass))
        sample->program = original;
    }
    judge_blame_all(judge, changed);
  }
}

static bool has_same_opcodes(const Function *a, const Function *b) {
  bool same = a && b && a->blocks.count == b->blocks.count;
  for (uint32_t i = 0; same && i < a->blocks.count; i++) {
    const Block *x = &a->blocks.items[i], *y = &b->blocks.items[i];
    same = x->instructions.count == y->instructions.count;
    for (uint32_t j = 0; same && j < x->instructions.count; j++)
      same = !strcmp(x->instructions.items[j].opcode, y->instructions.items[j].opcode);
  }
  return same;
}

// Where a selector only fell back on SelectionDAG, whatever made it do so could not be cut away.
static void drop_idle_selectors(Judge *judge, Samples samples) {
  Arena *arena = judge_arena(judge);
  for (int judged = 0; judged < 2; judged++) {
    EACH (sample, samples) {
      const Program *program = sample->program;
      if (!sample->recorded || !sample_is_reducible(sample) || !is_quick(program) ||
          !flags_reach_assembly(program->setup->flags))
        continue;
      Setup setup = *program->setup;
      if (!flags_switch_on(setup.flags, "global-isel") &&
          !flags_switch_on(setup.flags, "fast-isel"))
        continue;
      setup.flags = flags_without(arena, setup.flags, "global-isel-abort");
      setup.flags =
          flags_with(arena, flags_with(arena, setup.flags, "global-isel", "0"), "fast-isel", "0");
      Program *plain =
          judge_program(judge, judge_setup(judge, setup), program->text, program->function);
      if (judged && keeps_fault(arena, &plain->item, &program->item) &&
          (!program->item.after || has_same_opcodes(plain->item.after, program->item.after)))
        sample->program = plain;
    }
    judge_run(judge);
  }
}

void samples_cut(Judge *judge, Samples samples) {
  drop_idle_selectors(judge, samples);
  reduce(judge, samples, is_not_isolated, isolate_instructions, true);
  reduce(judge, samples, is_quick_and_not_isolated, slice_instructions, true);
  reduce_ir(judge, samples);
}

static bool is_quick_and_not_bare(const Program *program) {
  return is_quick(program) && !program_is_bare(program);
}

static bool is_long(const Program *program) {
  enum { SHORT = 5 };
  return !program->item.before || function_size(program->item.before) > SHORT;
}

static bool is_quick_or_long(const Program *program) {
  return is_quick(program) || (is_long(program) && !text_is_sketch(program->text));
}

// It is not needed for what our own edits have printed.
static bool needs_llvm_reduce(const Program *program) {
  if (!program_is_mir(program))
    return !text_is_sketch(program->text);
  return !(program_is_bare(program) && strstr(program->text, "%arg0")) && is_long(program);
}

const char *samples_simplify(Judge *judge, Samples samples) {
  const char *error = samples_llvm_reduce(judge, samples, needs_llvm_reduce);
  reduce_some_ir(judge, samples, true, simplify_ir);
  reduce(judge, samples, is_quick_and_not_bare, drop_fields, false);
  reduce(judge, samples, is_quick, simplify_instructions, false);
  reduce(judge, samples, is_quick_or_long, drop_lines, false);
  reduce(judge, samples, is_quick_and_not_bare, narrow_ir_types, false);
  return error;
}
