// Turns failures into a few groups, each with one cause and a small reproducer.
#pragma once

#include "harness/cases/known.h"
#include "harness/triage/cause.h"
#include "harness/triage/judge.h"

// In order of severity.
typedef enum {
  CLASS_WRONG_VALUE,
  CLASS_UNDEFINED_RESULT,
  CLASS_INVALID_OUTPUT,
  CLASS_CRASH,
  CLASS_HANG,
  CLASS_SANITIZER,
  CLASS_FLAKY,
  CLASS_NOT_CHECKED,
  CLASS_NO_LONGER_FAILING,
} FailureClass;

const char *class_name(FailureClass class);

typedef struct {
  const char *id; // 12 hexadecimal digits, from the cause
  FailureClass class;
  Cause cause;
  Strings opcodes; // of all its members, sorted
  Strings members; // where each came from
  Case item;       // the reproducer, checked
  // The reproducer's file: a test with a RUN line, or else what a fuzzer's target takes.
  const char *extension, *content;
  size_t size;
  const Program *program;   // NULL if no compiler is involved
  const Program *unreduced; // the same before its types and constants changed
  Strings affected, unaffected;
  const char *corpus; // the file in corpus/bugs with the same cause, or NULL
  bool known;         // the --known file or the base compiler excuses every member
} Group;
typedef LIST(Group) Groups;

typedef struct {
  Strings paths; // campaign folders, fuzzers' folders and crash files, .mir and .ll files
  Strings llcs;  // the first replays the failures; else the campaign's, or the newest on PATH
  const char *opt;
  const char *base_llc;
  bool has_flags;
  Strings flags; // in place of the files' RUN lines
  const char *target, *function;
  const Known *known;
  bool strict_poison;
  bool skip_versions;
  void (*say)(const char *progress); // may be NULL
} TriageOptions;

// The groups, most severe first, and largest first within a class. They last as long as the judge.
// On unreadable input, sets `*error` and returns none.
Groups triage(Judge *judge, const TriageOptions *options, Diagnostic *error);

// A line that says what is wrong: "G_FFLOOR s64 gives a wrong value (amdgcn tahiti, legalizer)".
const char *group_title(Arena *arena, const Group *group);
