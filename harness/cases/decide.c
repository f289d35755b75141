#include "harness/cases/decide.h"

#include "harness/check/audit.h"
#include "harness/run/process.h"

static Result check_pair(Arena *arena, Solver *solver, const Function *before,
                         const Function *after, const CheckOptions *options) {
  Result result = check_case(arena, solver, before, after, options);
  audit_result(arena, solver, before, after, options, &result);
  return result;
}

static Result check_stages(Arena *arena, Solver *solver, const Case *item, const CaseStage *from,
                           const CaseStage *to) {
  Case pair = {.before = from->function, .after = to->function, .options = item->options};
  if (!pair.before)
    return (Result){.verdict = VERDICT_UNSUPPORTED, .reason = "the input cannot be read"};
  case_settle_if_unchanged(&pair);
  if (pair.settled)
    return pair.result;
  return check_pair(arena, solver, pair.before, pair.after, &item->options);
}

// `lowproof eval` finds the last two stages by itself. The replay of any others carries them.
static void take_refutation(Arena *arena, Case *item, const CaseStage *from, const CaseStage *to,
                            Result result) {
  item->result = result;
  item->sole_pass = to == from + 1 ? to->sole_pass : NULL;
  if (from->function == item->before)
    return;
  item->before = from->function;
  item->after = to->function;
  item->piped[0] = (SourceFile){"<before>", .text = from->module};
  item->piped[1] = (SourceFile){"<after>", .text = to->module};
  item->source = WORDS(arena, "--before", item->piped[0].path, "--after", item->piped[1].path);
  EACH (flag, item->flags)
    PUSH(arena, item->source, arena_printf(arena, "--flag=%s", *flag));
}

// Unchanged is the best that a link can be, and then the order is that of the verdicts.
static int weakness(Verdict verdict) { return verdict == VERDICT_UNCHANGED ? -1 : (int)verdict; }

static void join_results(Arena *arena, Result *whole, Result link) {
  Result other = *whole;
  if (weakness(link.verdict) >= weakness(whole->verdict))
    *whole = link;
  else
    other = link;
  whole->seconds += other.seconds;
  if (other.audit == AUDIT_UNCONFIRMED && whole->audit)
    whole->audit = AUDIT_UNCONFIRMED;
  EACH (assumption, other.assumes)
    strings_add(arena, &whole->assumes, *assumption);
}

static void decide_stages(Arena *arena, Solver *solver, Case *item) {
  const CaseStage *first = item->stages.items, *last = first + item->stages.count - 1;
  Result whole = {.verdict = VERDICT_UNCHANGED};
  for (const CaseStage *from = first; from < last; from++) {
    Result link = check_stages(arena, solver, item, from, from + 1);
    if (link.verdict == VERDICT_REFUTED) {
      take_refutation(arena, item, from, from + 1, link);
      return;
    }
    if (verdict_exit_code(link.verdict) == 3 && from + 1 < last)
      link.reason = arena_printf(arena, "%s: %s", from[1].name, link.reason ?: "no proof in time");
    join_results(arena, &whole, link);
  }
  item->result = whole;
  if (verdict_exit_code(whole.verdict) != 3 || !first->function || item->options.smt2)
    return;
  // A stage between may hold what has no meaning, while both ends do.
  Result direct = check_stages(arena, solver, item, first, last);
  direct.seconds += whole.seconds;
  if (direct.verdict == VERDICT_REFUTED)
    take_refutation(arena, item, first, last, direct);
  else if (direct.verdict == VERDICT_PROVED)
    item->result = direct;
}

void case_decide(Arena *arena, Solver *solver, Case *item) {
  if (item->settled)
    return;
  if (item->stages.count)
    decide_stages(arena, solver, item);
  else
    item->result = check_pair(arena, solver, item->before, item->after, &item->options);
}
