#include "harness/native/cvc5.h"

#include "harness/run/process.h"
#include "model/base/clock.h"

enum { MAX_GIGABYTES = 4, TRIAL_SECONDS = 60 };

const char *cvc5_answer(Arena *arena, const char *script, double deadline) {
  Process cvc5 = {.words = WORDS(arena, "cvc5", "--lang=smt2", "--quiet", "--fp-exp"),
                  .input = script,
                  .seconds = deadline - clock_seconds(),
                  .memory = (uint64_t)MAX_GIGABYTES << 30};
  return cvc5.seconds > 0 ? process_run(arena, &cvc5).output : "";
}

const char *cvc5_fault(Arena *arena) {
  const char *error = NULL;
  if (!program_find(arena, "cvc5", "cvc5", &error))
    return error;
  const char *reply = cvc5_answer(arena,
                                  "(set-logic QF_BV)(check-sat)(reset)"
                                  "(set-logic QF_BV)(assert false)(check-sat)\n",
                                  clock_seconds() + TRIAL_SECONDS);
  return strcmp(reply, "sat\nunsat\n") ? "cvc5 does not answer a trivial query" : NULL;
}
