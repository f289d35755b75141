// The pipeline is stopped after each pass that changed the function. A stage that is right clears
// every pass up to it, and a proof across one pass clears that pass. If several suspects are left
// when the code is wrong, -opt-bisect-limit tells the optional ones apart.
#include "harness/cases/blame.h"

#include "harness/cases/decide.h"
#include "harness/cases/plan.h"
#include "harness/run/dumps.h"
#include "harness/run/process.h"
#include "harness/run/split.h"

#include <glib.h>
#include <math.h>

enum { STAGE_SECONDS = 3, HANG_SECONDS = 2 };

typedef struct {
  const char *identity;
  Verdict verdict;
} Judged;

typedef struct {
  Arena *arena;
  Solver *solver;
  const Request *request;
  const Case *item;
  const char *text; // the input, with that one function
  Dumps dumps;
  LIST(Judged) judged; // final code, which most limits on the passes leave as it is
} Inquiry;

typedef struct {
  const Dump *dump;
  bool suspect;
} Step;
typedef LIST(Step) Steps;

static Case load_with(const Inquiry *inquiry, Strings flags) {
  const Case *item = inquiry->item;
  bool by_llc = item->compiler->tool == TOOL_LLC;
  Batch batch = {.kind = BATCH_COMPILE,
                 .common = {.file = item->file,
                            .function = "",
                            .config = "",
                            .compiler = item->compiler,
                            .options = item->options},
                 .input = {item->file, .text = inquiry->text},
                 .only = item->function,
                 .target = flags_target(inquiry->arena, flags),
                 .recipe = {.after = flags, .to_assembly = by_llc && flags_reach_assembly(flags)},
                 .flags = flags};
  batch.common.options.timeout = fmin(item->options.timeout, STAGE_SECONDS);
  return batches_load(inquiry->arena, inquiry->request, (Batches){&batch, 1, 1}).items[0];
}

static Verdict verdict_between(const Inquiry *inquiry, const Function *before, const Case *run) {
  if (run->settled &&
      (before == run->before || !run->after || run->result.verdict != VERDICT_UNCHANGED))
    return run->result.verdict;
  if (!before || (!before->is_ir && run->after->is_ir))
    return VERDICT_UNSUPPORTED;
  Arena *scratch = arena_new();
  Case pair = {.before = before, .after = run->after, .options = run->options};
  case_settle_if_unchanged(&pair);
  case_decide(scratch, inquiry->solver, &pair);
  Verdict verdict = pair.result.verdict;
  arena_free(scratch);
  return verdict;
}

static bool is_right(Verdict verdict) {
  return verdict == VERDICT_PROVED || verdict == VERDICT_UNCHANGED;
}

// Whether the stage gives what the input does on the counterexample, as far as it has those inputs.
static bool survives_counterexample(const Inquiry *inquiry, const Case *run) {
  const Counterexample *found = inquiry->item->result.counterexample;
  Arena *scratch = arena_new();
  Bindings settings = {0};
  const Bindings lists[] = {found->inputs, found->memory, found->functions};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    EACH (binding, lists[i])
      if (!run->after->is_ir || !strchr("$&", *binding->name))
        PUSH(scratch, settings, *binding);
  Result failure;
  const Counterexample *again =
      check_run(scratch, run->before, run->after, &run->options, settings, &failure);
  bool same = again && again->expected.count == again->actual.count;
  for (uint32_t i = 0; same && i < again->expected.count; i++)
    same = !strcmp(again->expected.items[i].value, again->actual.items[i].value);
  arena_free(scratch);
  return same;
}

// The verifier of IR runs seldom, and has other words for a fault than the parser.
static bool broke_ir(const Case *item) { return !g_strcmp0(item->running, "Module Verifier"); }

// Where the fault is no wrong result, any sound output is right. A stage that cannot be proved in
// time counts as right if the counterexample passes it, and so does IR with a fault of its own.
static Verdict judge(const Inquiry *inquiry, const Case *run) {
  if (inquiry->item->result.verdict != VERDICT_REFUTED && run->after &&
      !run->after->malformed.message)
    return VERDICT_PROVED;
  Verdict verdict = verdict_between(inquiry, run->before, run);
  if (verdict == VERDICT_INVALID && !broke_ir(inquiry->item) &&
      g_strcmp0(run->result.reason, inquiry->item->result.reason))
    return VERDICT_UNSUPPORTED;
  bool unproved = verdict == VERDICT_TESTED || verdict == VERDICT_BOUNDED ||
                  (verdict == VERDICT_REFUTED && run->after->is_ir && inquiry->item->after &&
                   inquiry->item->after->is_assembly);
  return unproved && inquiry->item->result.counterexample && survives_counterexample(inquiry, run)
             ? VERDICT_PROVED
             : verdict;
}

static const char *code_of(Arena *arena, const Function *function) {
  if (!function || function->is_ir || !function->blocks.count)
    return function ? function->text : NULL;
  Strings lines = {0};
  EACH (block, function->blocks) {
    if (function->blocks.count > 1)
      PUSH(arena, lines, arena_printf(arena, "%s:", block->name ?: ""));
    EACH (instruction, block->instructions)
      PUSH(arena, lines, arena_printf(arena, "  %s", instruction->text));
  }
  return words_join(arena, lines, "\n");
}

static Blame blame_between(Arena *arena, const char *pass, const Function *before,
                           const Function *after) {
  return (Blame){pass, .before = code_of(arena, before), .after = code_of(arena, after)};
}

static Blame blame_dumps(const Inquiry *inquiry, const Dump *first, const Dump *last) {
  Blame blame = {last->pass, last->title,
                 first > inquiry->dumps.items ? first[-1].code
                                              : code_of(inquiry->arena, inquiry->item->before),
                 last->code};
  if (first != last)
    blame = (Blame){arena_printf(inquiry->arena, "%s..%s", first->pass, last->pass), NULL,
                    blame.before, blame.after};
  return blame;
}

static Compilation compilation_of(const Inquiry *inquiry) {
  const Case *item = inquiry->item;
  return (Compilation){.compiler = item->compiler,
                       .flags = item->flags,
                       .text = inquiry->text,
                       .only = item->function,
                       .seconds = inquiry->request->compile_seconds,
                       .megabytes = inquiry->request->compile_megabytes};
}

// The pass that was running, or else the last to run before the verifier objected.
static Blame blame_death(Inquiry *inquiry) {
  const Case *item = inquiry->item;
  Compilation compilation = compilation_of(inquiry);
  if (item->result.verdict == VERDICT_HANG && item->running)
    compilation.seconds = fmin(compilation.seconds ?: HANG_SECONDS, HANG_SECONDS);
  Dumps dumps = compile_dumps(inquiry->arena, &compilation, DUMP_BEFORE);
  bool verifier = item->running && strcasestr(item->running, "verif");
  for (uint32_t i = dumps.count; i--;) {
    const Dump *dump = &dumps.items[i];
    // Selection starts from an empty function, so its input is the IR before it.
    if (verifier ? !strcasestr(dump->title, "verif")
                 : !item->running || !strcmp(dump->title, item->running))
      return (Blame){dump->pass, dump->title, *dump->code || !i ? dump->code : dump[-1].code, NULL};
  }
  return (Blame){.pass = item->running};
}

static Verdict judge_limit(Inquiry *inquiry, uint32_t limit) {
  Arena *arena = inquiry->arena;
  Case run = load_with(inquiry, flags_with(arena, inquiry->item->flags, "opt-bisect-limit",
                                           arena_printf(arena, "%u", limit)));
  EACH (earlier, inquiry->judged)
    if (run.identity && !g_strcmp0(earlier->identity, run.identity))
      return earlier->verdict;
  Verdict verdict = judge(inquiry, &run);
  PUSH(arena, inquiry->judged, {run.identity, verdict});
  return verdict;
}

// Selection is not left out, but done in a plainer way.
static bool can_be_left_out(const Step *step) {
  return step->suspect && step->dump->optional && !pass_is_selection(step->dump->pass);
}

// Most faults need no optional pass after selection, which one run shows for all of them.
static void clear_late_passes(Inquiry *inquiry, Steps steps) {
  Step *first = NULL;
  EACH (step, steps)
    if (pass_is_selection(step->dump->pass))
      first = NULL;
    else if (!first && can_be_left_out(step))
      first = step;
  if (first && judge_limit(inquiry, first->dump->optional - 1) == inquiry->item->result.verdict)
    for (Step *step = first; step < steps.items + steps.count; step++)
      step->suspect &= !can_be_left_out(step);
}

// Clears the suspects that the fault can do without, or all but the one that it needs.
static void bisect_optional(Inquiry *inquiry, Steps steps) {
  Verdict fault = inquiry->item->result.verdict;
  clear_late_passes(inquiry, steps);
  for (uint32_t i = steps.count; i--;) {
    Step *step = &steps.items[i];
    if (!step->suspect || !step->dump->optional)
      continue;
    Verdict without = judge_limit(inquiry, step->dump->optional - 1);
    if (is_right(without) && judge_limit(inquiry, step->dump->optional) == fault) {
      EACH (other, steps)
        other->suspect = other == step;
      return;
    }
    step->suspect = without != fault || !can_be_left_out(step);
  }
}

// AMDGPU's newer bank selection is two passes, and the code between them need not be right.
static bool is_stage(Dumps dumps, const Dump *dump) {
  static const char second_half[] = "amdgpu-regbanklegalize";
  if (dump + 1 < dumps.items + dumps.count && !strcmp(dump[1].pass, second_half))
    return false;
  return dump == dumps.items || strcmp(dump[-1].code, dump->code) != 0 ||
         !strcmp(dump->pass, second_half);
}

static Case load_stage(const Inquiry *inquiry, const Dump *dump) {
  Strings flags = flags_without(inquiry->arena, inquiry->item->flags, "stop-before");
  return load_with(inquiry, flags_with(inquiry->arena, flags, "stop-after", dump->pass));
}

// If neither the first nor the last selected code has a meaning, that in between is not tried.
static bool last_stage_is_unsupported(const Inquiry *inquiry) {
  const Dump *last = inquiry->dumps.items + inquiry->dumps.count - 1;
  while (!is_stage(inquiry->dumps, last))
    last--;
  Case run = load_stage(inquiry, last);
  return judge(inquiry, &run) == VERDICT_UNSUPPORTED;
}

// Where GlobalISel gives up, SelectionDAG starts anew, and what came in between counts for nothing.
static bool is_discarded(Dumps dumps, const Dump *dump) {
  bool is_global = false;
  for (const Dump *at = dumps.items; at < dumps.items + dumps.count; at++) {
    is_global |= at <= dump && !strcmp(at->pass, "irtranslator");
    if (g_str_has_suffix(at->pass, "-isel") && pass_is_selection(at->pass))
      return is_global && at > dump && is_stage(dumps, at);
  }
  return false;
}

// The passes on IR are seldom to blame, and one run clears them all. Returns the last that is
// cleared, or NULL, and in `code` what the next one is given.
static const Dump *clear_passes_on_ir(const Inquiry *inquiry, const Function **code) {
  Dumps dumps = inquiry->dumps;
  const Dump *last = NULL, *at = dumps.items;
  for (; at < dumps.items + dumps.count && !pass_is_selection(at->pass); at++)
    last = is_stage(dumps, at) ? at : last;
  Case run = last && at < dumps.items + dumps.count ? load_stage(inquiry, last) : (Case){0};
  bool is_clear = run.after && run.after->is_ir && is_right(judge(inquiry, &run));
  if (!is_clear)
    run = load_with(inquiry, recipe_first_stop(inquiry->arena, inquiry->item->flags));
  *code = run.after && run.after->is_ir ? run.after : NULL;
  return is_clear ? last : NULL;
}

static Steps follow_pipeline(const Inquiry *inquiry) {
  Arena *arena = inquiry->arena;
  Verdict fault = inquiry->item->result.verdict;
  const Function *previous;
  const Dump *cleared = clear_passes_on_ir(inquiry, &previous);
  Steps steps = {0};
  bool is_selected = false, is_dark = false;
  EACH (dump, inquiry->dumps) {
    if ((cleared && dump <= cleared) || !is_stage(inquiry->dumps, dump) ||
        is_discarded(inquiry->dumps, dump))
      continue;
    if (is_dark) {
      PUSH(arena, steps, {dump, true});
      continue;
    }
    Case run = load_stage(inquiry, dump);
    // llc cannot stop after a pass that only runs because another needs it. The next answers for
    // it.
    bool stopped = run.after && !run.after->malformed.message;
    if (!stopped && judge(inquiry, &run) != fault)
      continue;
    bool same = stopped && previous && !g_strcmp0(previous->text, run.after->text);
    Verdict whole = same ? VERDICT_NONE : judge(inquiry, &run);
    Verdict own = same ? VERDICT_UNCHANGED : VERDICT_NONE;
    if (stopped && !same && !is_right(whole) && fault == VERDICT_REFUTED)
      own = verdict_between(inquiry, previous, &run);
    if (is_right(whole) || own == fault)
      steps.count = 0;
    PUSH(arena, steps, {dump, !is_right(whole) && !is_right(own)});
    if (whole == fault || own == fault)
      break;
    previous = run.after;
    if (!is_selected && (is_selected = selects_instructions(dump->pass)))
      is_dark = whole == VERDICT_UNSUPPORTED && last_stage_is_unsupported(inquiry);
  }
  return steps;
}

static Blame blame_pipeline(Inquiry *inquiry) {
  Compilation compilation = compilation_of(inquiry);
  inquiry->dumps = compile_dumps(inquiry->arena, &compilation, DUMP_AFTER);
  if (!inquiry->dumps.count)
    return (Blame){0};
  Steps steps = follow_pipeline(inquiry);
  uint32_t suspects = 0;
  EACH (step, steps)
    suspects += step->suspect;
  if (suspects > 1)
    bisect_optional(inquiry, steps);
  const Dump *first = NULL, *last = NULL;
  EACH (step, steps)
    if (step->suspect) {
      first = first ?: step->dump;
      last = step->dump;
    }
  if (first)
    return blame_dumps(inquiry, first, last);
  // Every stage is right, which leaves what prints the last one.
  last = &inquiry->dumps.items[inquiry->dumps.count - 1];
  return (Blame){strstr(last->pass, "printer") ? last->pass : "asm-printer", NULL, last->code,
                 code_of(inquiry->arena, inquiry->item->after)};
}

// For passes that the flags list, each prefix of the list is run.
static Blame blame_list(const Inquiry *inquiry, const char *flag, Strings passes) {
  Arena *arena = inquiry->arena;
  const Case *item = inquiry->item;
  const Function *previous = item->before;
  uint32_t first = 0, last = 0;
  Case run = *item;
  for (; last + 1 < passes.count; last++) {
    const char *prefix = words_join(arena, (Strings){passes.items, last + 1, 0}, ",");
    Case stage = load_with(inquiry, flags_with(arena, item->flags, flag, prefix));
    Verdict verdict = judge(inquiry, &stage);
    if (verdict == item->result.verdict) {
      run = stage;
      break;
    }
    if (is_right(verdict)) {
      first = last + 1;
      previous = stage.after;
    }
  }
  const char *name = passes.items[last];
  return blame_between(
      arena, first == last ? name : arena_printf(arena, "%s..%s", passes.items[first], name),
      previous, run.after);
}

void blame_case(Arena *arena, Solver *solver, const Request *request, Case *item) {
  Verdict verdict = item->result.verdict;
  if (verdict_exit_code(verdict) != 1)
    return;
  const char *flag = NULL;
  Strings passes = flags_passes(arena, item->flags, &flag);
  // With --pass, the compiler may die on its way there.
  const char *sole = item->after ? item->sole_pass : NULL;
  if (sole || passes.count == 1) {
    item->blame = blame_between(arena, sole ?: passes.items[0], item->before, item->after);
    return;
  }
  if (!item->compiler || !item->input)
    return;
  Inquiry inquiry = {arena, solver, request, item, .text = item->input};
  bool died = item->running || verdict == VERDICT_CRASH || verdict == VERDICT_HANG;
  if (item->after || item->running)
    inquiry.text = split_alone(arena, item->input, item->function);
  if (passes.count)
    item->blame = blame_list(&inquiry, flag, passes);
  else if (item->compiler->tool == TOOL_OPT)
    item->blame.pass = item->running;
  else
    item->blame = died && !broke_ir(item) ? blame_death(&inquiry) : blame_pipeline(&inquiry);
}
