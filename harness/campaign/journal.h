// What a running campaign has done: the one way to its folder and to the screen. A finding is shown
// only once it is safely stored. Threads share a Journal.
#pragma once

#include "harness/campaign/options.h"
#include "harness/campaign/record.h"
#include "harness/cases/case.h"

typedef struct Testbed Testbed;
typedef struct Trial Trial;
typedef struct Journal Journal;

// Opens the folder and starts a run in it. On failure, returns NULL and sets `*error`.
Journal *journal_open(Arena *arena, const CampaignOptions *options, const char **error);
void journal_close(Journal *journal);

const char *journal_compiler(const Journal *journal); // its identity
uint64_t journal_earlier_runs(const Journal *journal);

// Gives this thread the folder until journal_end(), which stores what was written and then shows
// it. No child process may be run in between.
Folder *journal_begin(Journal *journal);
void journal_end(Journal *journal);

// Whether journal_add_case() needs the program's text and opcodes.
bool journal_keeps_text(const Case *item);

// These five need journal_begin(). `origin` is "sweep" or an engine's name. `about` names the case
// as a finding would, up to its verdict.
void journal_add_case(Journal *journal, Finding about, const Case *item);
void journal_add_trial(Journal *journal, const Testbed *testbed, const Trial *trial,
                       const char *origin);
void journal_add_finding(Journal *journal, Finding finding, const void *input, size_t size);
void journal_add_check(Journal *journal, const Finding *finding, bool fails);
bool journal_add_feature(Journal *journal, uint64_t feature); // whether it is new

// Ends the campaign with an error, unless that is NULL. The first one counts.
void journal_fail(Journal *journal, const char *error);
const char *journal_error(Journal *journal);

void journal_say(Journal *journal, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Redraws the status line on a terminal; otherwise logs it now and then.
void journal_show_status(Journal *journal);
// Prints the summary. Returns how many findings the run added that --known does not accept.
uint64_t journal_summarize(Journal *journal);
// Prints the summary, and lets no thread store or show anything more. For a process about to end.
void journal_interrupt(void *journal);
