// Reads a campaign folder, whose format docs/campaigns.md describes. record.h writes one. A folder
// may be read while a campaign runs in it. One thread uses a Folder at a time, and lists live in
// the arena that the caller passes.
#pragma once

#include "harness/check/result.h"

enum { FOLDER_FORMAT = 2 };

typedef struct Folder Folder;

// Whether `path` is a folder that holds a campaign's database, of whatever format.
bool folder_exists(const char *path);

// On failure, returns NULL and sets `*error`. A folder of a newer format is refused untouched.
Folder *folder_open(Arena *arena, const char *path, const char **error);
void folder_close(Folder *folder);

// Reads every page of the database, and fails if one is damaged.
void folder_verify(Folder *folder);

// The first failure to read or write, or NULL. After one, lists are short and nothing is written.
const char *folder_error(const Folder *folder);

static inline bool verdict_is_failure(Verdict verdict) { return verdict_exit_code(verdict) == 1; }

// A finding or a file of the corpus begins with its RUN line.
static inline bool test_is_ir(const char *test) { return *test == ';'; }

// One program on which one pass failed, or one input on which a C model of the catalog did.
typedef struct {
  const char *id;     // 16 hexadecimal digits, a hash of `text`
  const char *origin; // sweep, libfuzzer or afl
  const char *file;   // its reproducer, relative to the folder
  double found;       // seconds since 1970

  // For a model: the catalog entry. `file` is then the engine's crash file, and the rest of this
  // group is "".
  const char *lowering; // NULL for a program
  const char *target;   // TRIPLE[:CPU[:FEATURES]]
  const char *pass;     // for -run-pass; for IR, the instruction selector
  const char *opcode;   // the one under test; of several, the last
  const char *type;     // that opcode's main type
  const char *opcodes;  // all that are under test, joined by spaces
  const char *text;     // a test with a RUN line and one function, `f`: the same as `file`
  bool strict_poison;   // it was checked with --strict-poison

  // How it failed when it was found. `kind` and `reason` are as in a Result, or "".
  Verdict verdict;
  const char *kind, *reason;
  const char *compiler, *compiler_path; // "llc 22.1.8"; "" for a model

  bool fixed;   // it passed with the compiler that checked it last
  bool excused; // the base compiler fails on it too; this is not stored
} Finding;
typedef LIST(Finding) Findings;

// In order of id.
Findings folder_findings(Arena *arena, Folder *folder);

// How many cases had one verdict, over all runs and passes. A program of several instructions
// counts under the opcode and type that a Finding would name, and only if `searched` is asked for.
typedef struct {
  const char *target, *opcode, *type;
  Verdict verdict;
  uint64_t cases;
} Count;
typedef LIST(Count) Counts;

// In order of target, opcode and type. What is not listed is untried.
Counts folder_counts(Arena *arena, Folder *folder, bool searched);

// Totals over all runs up to one moment.
typedef struct {
  double time;    // seconds since 1970
  double seconds; // that runs had spent
  uint64_t cases, findings;
  uint64_t features; // of coverage; shards that reached the same one each count it
} Progress;
typedef LIST(Progress) History;

// Oldest first, thinned evenly to at most `limit` points. The last is always there.
History folder_history(Arena *arena, Folder *folder, uint32_t limit);

// One start of `lowproof campaign`.
typedef struct {
  const char *compiler, *compiler_path;
  const char *targets; // joined by spaces
  const char *shard;   // I/N
  uint64_t seed;
  double started;
} Run;
typedef LIST(Run) Runs;

// Oldest first.
Runs folder_runs(Arena *arena, Folder *folder);
