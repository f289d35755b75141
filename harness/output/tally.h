// The counts of a run's verdicts, its summary and its exit code.
#pragma once

#include "harness/cases/case.h"

#include <stdio.h>

typedef struct Tally Tally;

Tally *tally_new(void);
void tally_free(Tally *tally);

// A known failure is counted, and does not change the exit code.
void tally_add(Tally *tally, const Case *item, bool known);

// Whether every case was skipped, or the compiler declined some and none was decided.
bool tally_is_hollow(const Tally *tally);

// 2 outranks 1, and 1 outranks 3. A hollow run gives 3.
int tally_exit_code(const Tally *tally, bool allow_unproved);

// "3 cases: 2 proved, 1 unsupported", the share that was proved, and the commonest reasons for the
// rest. Prints nothing if there were only errors.
void tally_print(FILE *out, const Tally *tally, double seconds);
