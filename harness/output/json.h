// Verdicts as JSON. The caller owns each result.
#pragma once

#include "harness/cases/case.h"

#include <jansson.h>

// A string, with bytes that are not UTF-8 spelled out. NULL gives NULL, which json_pack() leaves
// out under "o*".
json_t *json_from_text(const char *text);
json_t *json_from_strings(Strings strings);
json_t *json_from_counterexample(const Counterexample *counterexample);
json_t *json_from_blame(const Blame *blame);
// The object that `prove --json` prints.
json_t *json_from_case(const Case *item);

// Prints the value on one line, flushes, and releases the value.
void json_print_line(FILE *out, json_t *value);
