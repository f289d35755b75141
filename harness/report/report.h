// The HTML report: one file that holds its data as JSON, with the style and the scripts of runtime/
// that draw it. Results live in the arena.
#pragma once

#include "harness/campaign/folder.h"
#include "harness/triage/triage.h"

#include <jansson.h>

// What the page shows of a campaign folder.
typedef struct {
  const char *path; // NULL if there is no campaign
  Findings findings;
  Counts all, swept; // with and without the programs that a search made
  History history;
  Runs runs;
} Survey;

// Returns NULL, or why the folder cannot be read.
const char *survey_read(Arena *arena, const char *path, Survey *survey);

// What the scripts read. The caller owns it.
json_t *report_data(Arena *arena, const char *title, Groups groups, const Survey *survey);

// Parts of that: for MIR and for IR, each opcode with the types that it can have or why it is left
// out; and the types that a sweep of MIR takes first on a target.
json_t *scopes_data(Arena *arena);
json_t *types_data(Arena *arena, const char *target);

const char *report_page(Arena *arena, const json_t *data);
