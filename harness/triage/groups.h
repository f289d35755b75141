// From samples to groups, and what else is found out about a group.
#pragma once

#include "harness/triage/samples.h"

// Reduces the samples and groups them by cause, in no particular order. Sets `*error` if a reducer
// cannot be run.
Groups groups_form(Judge *judge, Samples samples, const Known *known, const char **error);
FailureClass class_of(const Case *item);

typedef LIST(Example *) Examples;
// Those that a compiler fails on every time.
Examples examples_to_rerun(Arena *arena, Groups groups);

// Runs each reproducer again with longer limits, and classes it as flaky if it then differs.
// Returns NULL, or why one could not be run.
const char *groups_confirm(Judge *judge, Groups groups);
// Tries each on every release on PATH and on the given ones. Returns NULL, or why it cannot.
const char *groups_try_versions(Judge *judge, Groups groups, const TriageOptions *options);
// Looks for IR that fails as each reproducer in MIR does.
void groups_seek_ir(Judge *judge, Groups groups);
// Finds the ones that corpus/bugs has.
Groups groups_mark_corpus(Judge *judge, Groups groups);
