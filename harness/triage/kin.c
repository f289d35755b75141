#include "harness/triage/kin.h"

bool is_late_crash(const Cause *cause) { return starts_with(cause->stage, LATE_CRASH); }

bool may_be_kin(const Cause *a, const Cause *b) {
  bool share_code = is_late_crash(a) && is_late_crash(b)
                        ? !strcmp(a->pass, b->pass) && !strcmp(a->architecture, b->architecture)
                        : starts_with(a->stage, SELECTION) && starts_with(b->stage, SELECTION);
  return share_code && strcmp(a->stage, b->stage) != 0 && !strcmp(a->sign, b->sign) &&
         !strcmp(a->trigger, b->trigger);
}

Program *kin_trial(Judge *judge, const Program *guest, const Program *host) {
  Program *trial = judge_program(judge, host->setup, guest->text, guest->function);
  trial->alone = true;
  return trial;
}

bool kin_confirms(Arena *arena, const Program *trial, const Cause *host) {
  if (starts_with(host->sign, "crash " CANNOT_SELECT))
    return true; // the sign says enough
  if (verdict_exit_code(trial->item.result.verdict) != 1)
    return false;
  Case item = trial->item;
  item.blame.pass = host->pass;
  Cause cause = cause_of(arena, &item);
  return !strcmp(cause.sign, host->sign) && !strcmp(cause.trigger, host->trigger);
}
