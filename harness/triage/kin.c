#include "harness/triage/kin.h"

bool may_be_kin(const Cause *a, const Cause *b) {
  return starts_with(a->stage, SELECTION) && starts_with(b->stage, SELECTION) &&
         strcmp(a->stage, b->stage) != 0 && !strcmp(a->sign, b->sign);
}

Program *kin_trial(Judge *judge, const Program *guest, const Program *host) {
  Program *trial = judge_program(judge, host->setup, guest->text, guest->function);
  trial->alone = true;
  return trial;
}

bool kin_confirms(Arena *arena, const Program *trial, const Cause *host) {
  if (starts_with(host->sign, "crash Cannot select"))
    return true; // the node and the operation that it came from say enough
  if (verdict_exit_code(trial->item.result.verdict) != 1)
    return false;
  Case item = trial->item;
  item.blame.pass = host->pass;
  return !strcmp(cause_of(arena, &item).sign, host->sign);
}
