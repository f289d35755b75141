#include "harness/cases/base.h"

#include "harness/cases/decide.h"

// To refuse the flags or the file is to say nothing about the function.
bool case_is_mishandled(const Case *item) {
  return verdict_exit_code(item->result.verdict) == 1 || (item->declined && !item->rejected);
}

void base_weigh(Arena *arena, Solver *solver, const Request *request, const Batch *batch,
                Case *item) {
  if (!batch->base || !verdict_exit_code(item->result.verdict) || !case_is_mishandled(item))
    return;
  Batch alone = *batch->base;
  alone.only = item->function;
  Cases cases = batch_load(arena, request, &alone);
  if (!cases.count)
    return;
  Case *base = &cases.items[0];
  case_decide(arena, solver, base);
  if (base->result.verdict == VERDICT_ERROR && base->error.message && !base->error.path) {
    case_settle_error(item, base->error);
    return;
  }
  item->base = base->compiler;
  item->base_verdict = base->result.verdict;
  item->excused = case_is_mishandled(base);
}
