// The files that libFuzzer and AFL++ write for a target of `lowproof fuzz`. The first line of each
// names its subject, so one from the catalog replays with nothing else. One from a user's case also
// needs the note that `lowproof fuzz` writes for it. Results live in the arena.
#pragma once

#include "harness/fuzz/specimen.h"

// The label in the file's first line. NULL if it is not an input of such a target, or cannot be
// read; then `*error` says which, unless `error` is NULL.
const char *crash_label(Arena *arena, const char *path, const char **error);

// Keeps the targets that replays have built, until it is freed.
typedef struct Replayer Replayer;
Replayer *replayer_new(Arena *arena);
void replayer_free(Replayer *replayer);

// Builds the file's subject, runs the file and settles `item` as crash_judge() does. A case is
// compiled anew, so its verdict may also be any that `prove` gives without solving. The subject's
// `entry`, `variant` and `mistake` are set for a C model. A file that cannot be replayed gives
// VERDICT_ERROR.
FuzzSubject crash_replay(Replayer *replayer, const char *path);

// Runs a file in a target that has its subject. The verdict is one of:
//   refuted  a mismatch, replayed and with a simplified input
//   crash    `kind` is "sanitizer" for a sanitizer's report; `reason` is the report's summary
//   hang
//   tested   the file does not fail, or `reason` is CRASH_FALSE_LEAD
//   error    the target and lowproof disagree
Result crash_judge(Arena *arena, const FuzzSubject *subject, const FuzzTarget *target,
                   const char *path);

#define CRASH_FALSE_LEAD "the mismatch is one that the original permits"

// For OUT/crashes/NAME, this is OUT/findings/NAME.json.
const char *crash_note(Arena *arena, const char *path);

// Writes the note for a subject that `subject->crash` settled: its verdict, and how to find its
// case again. Returns NULL, or why it cannot.
const char *crash_annotate(Arena *arena, const FuzzSubject *subject, const Request *request);
