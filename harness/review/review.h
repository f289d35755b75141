// Checks the functions whose CHECK lines a diff changes, as those lines were and as they are. No
// compiler runs. Results live in the arena.
#pragma once

#include "harness/cases/pool.h"
#include "harness/review/diff.h"

typedef enum {
  CHANGE_MADE_WRONG,
  CHANGE_STILL_WRONG,
  CHANGE_UNDECIDED,
  CHANGE_FIXED,
  CHANGE_RIGHT,
  CHANGE_COUNT
} Change;

const char *change_name(Change change);

// One function under one RUN line's prefixes.
typedef struct {
  Case item; // as the diff leaves it; its `line` is a changed one, which a counterexample runs
  Change change;
  Verdict old_verdict;    // VERDICT_NONE if it had no such lines
  const char *check_text; // of that line, or of the one that was deleted there
  bool deleted;
} Remark;
typedef LIST(Remark) Remarks;

// In the order of the diff. Only the `jobs` and `solver` of `pool` are used. Fills in `error` if
// some test cannot be found.
Remarks review_diff(Arena *arena, FileDiffs files, const CheckOptions *options, PoolOptions pool,
                    Diagnostic *error);
