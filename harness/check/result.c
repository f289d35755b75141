#include "harness/check/result.h"

static const struct {
  const char *name;
  int exit_code;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_PROVED] = {"proved", 0},   [VERDICT_UNCHANGED] = {"unchanged", 0},
    [VERDICT_SKIPPED] = {"skipped", 0}, [VERDICT_BOUNDED] = {"bounded", 3},
    [VERDICT_TESTED] = {"tested", 3},   [VERDICT_UNSUPPORTED] = {"unsupported", 3},
    [VERDICT_REFUTED] = {"refuted", 1}, [VERDICT_INVALID] = {"invalid", 1},
    [VERDICT_CRASH] = {"crash", 1},     [VERDICT_HANG] = {"hang", 1},
    [VERDICT_ERROR] = {"error", 2},     [VERDICT_NONE] = {"error", 2},
};

const char *verdict_name(Verdict verdict) { return verdicts[verdict].name; }
int verdict_exit_code(Verdict verdict) { return verdicts[verdict].exit_code; }
