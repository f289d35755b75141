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

// A reduced failure on one target.
typedef struct {
  const char *target; // TRIPLE[:CPU[:FEATURES]], or NULL
  Cause cause;
  Case item; // the reproducer, checked
  // The reproducer's file: a test with a RUN line, or else what a fuzzer's target takes.
  const char *extension, *content;
  size_t size;
  const Program *program;   // NULL if no compiler is involved
  const Program *unreduced; // the same before its types and constants changed
  Strings affected, unaffected;
  bool sought_ir; // it is MIR, and IR with the same fault was looked for
  Program *ir;    // that IR, or NULL
} Example;

typedef struct {
  const char *origin; // a file, and the function if it has several
  const char *target; // as in an Example
} Member;

// A group that failed in an earlier triage.
typedef struct {
  const char *id, *title;
  Verdict verdict;
  Strings members;
  const char *reproducer; // its path
} Earlier;

typedef enum { STATUS_NONE, STATUS_NEW, STATUS_OLD, STATUS_FIXED, STATUS_UNDECIDED } Status;

typedef struct {
  const char *id; // 12 hexadecimal digits, from the cause
  FailureClass class;
  LIST(Example) examples; // one for each target; the first is the group's own
  Strings opcodes;        // of all its members, sorted
  LIST(Member) members;
  const char *corpus;        // the file in corpus/bugs with the same cause, or NULL
  const char *public_report; // the address of a report on that bug, or NULL
  bool is_back;              // though a release that is no newer than this compiler lacks that bug
  bool accepted;             // the --known file or the base compiler excuses every member
  Status status;             // against the earlier triage, if there is one
  const Earlier *earlier;    // what it was there, or NULL
} Group;
typedef LIST(Group) Groups;

static inline Example *group_example(const Group *group) { return group->examples.items; }
static inline bool group_fails(const Group *group) { return group->class < CLASS_NOT_CHECKED; }
static inline bool group_is_known(const Group *group) {
  return group->accepted || (group->corpus && !group->is_back);
}

typedef struct {
  Strings paths; // campaign folders, fuzzers' folders and crash files, .mir and .ll files
  Strings llcs;  // the first replays the failures; else the campaign's, or the newest on PATH
  const char *opt;
  const char *base_llc;
  const char *previous; // the folder that an earlier triage wrote, or NULL
  bool has_flags;
  Strings flags; // in place of the files' RUN lines
  const char *target, *function;
  const Known *known;
  bool strict_poison;
  bool skip_versions;
  void (*say)(const char *progress); // may be NULL
} TriageOptions;

// The groups by class, then by harm, then largest first. They last as long as the judge. On
// unreadable input, sets `*error` and returns none.
Groups triage(Judge *judge, const TriageOptions *options, Diagnostic *error);

// NULL for STATUS_NONE.
const char *status_name(Status status);
// "wrong integer", "sign of zero" and so on; NULL unless the example gives a wrong value.
const char *example_harm(const Example *example);
// A line that says what is wrong: "wrong float for G_FFLOOR s64 (amdgcn tahiti, legalizer)".
const char *example_title(Arena *arena, const Group *group, const Example *example);
static inline const char *group_title(Arena *arena, const Group *group) {
  return example_title(arena, group, group_example(group));
}
