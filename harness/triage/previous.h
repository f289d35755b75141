// What is new and what is fixed since an earlier triage. Its reproducers are triaged again with
// the other failures, so the answer does not rest on a cause keeping its id.
#pragma once

#include "harness/triage/samples.h"

#define GROUP_FILE "group.json"

// The groups that failed, or were still undecided, in the folder that a triage wrote. None for
// NULL.
Earliers previous_read(Arena *arena, const char *folder, Diagnostic *error);

// Gives each group its status, and drops an earlier one whose cause a failing group carries on.
void previous_compare(Groups *groups, Earliers earliers);
