// The groups of a triage as one page of Markdown, for a CI job's summary.
#pragma once

#include "harness/triage/triage.h"

#include <stdio.h>

// `compared` says that there was an earlier triage.
void print_summary(FILE *out, Arena *arena, Groups groups, bool compared);
