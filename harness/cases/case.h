// A case is one function before and after a lowering. This module turns what the user asked for
// into cases, running compilers where that takes one.
#pragma once

#include "harness/check/check.h"
#include "harness/run/compile.h"

// What the user asked for. Each field may be zero.
typedef struct {
  Strings operands;           // files, folders and catalog names; none means the whole catalog
  const char *before, *after; // in place of operands
  bool has_flags;
  Strings flags; // in place of RUN lines
  const char *pass;
  bool checks, wrong;
  const char *mistake; // only this wrong variant
  const char *function, *target, *llc, *opt;
  const char *base_llc;
  const Compiler *compiler; // found already, in place of `llc` or `opt`
  unsigned run_line;        // only the RUN line that starts on this line of the file
  unsigned run_step;        // and of its compiler commands only this one, counted from 1
  // A file gives its own functions, with no `after`, unless it is a pair or a field above asks for
  // a second side.
  bool allow_single;
  double compile_seconds;
  unsigned compile_megabytes;
  bool short_functions; // as in a Compilation
  double deadline;      // likewise
  CheckOptions options; // the target is filled in for each case
  bool timeout_given;   // else each catalog variant gets the time that suits it
} Request;

// A file. The text is kept only if it cannot be read again: a pipe, or part of the catalog.
typedef struct {
  const char *path, *text;
  const char *compiler; // that is to read it, if the user chose one
} SourceFile;

// A function at one point of llc's pipeline.
typedef struct {
  const char *name;      // where that is: "up to irtranslator"
  const char *sole_pass; // if only one leads here from the stage before
  const Function *function;
  const char *module; // the text that holds it
} CaseStage;

// The first pass that goes wrong. Each field may be NULL.
typedef struct {
  const char *pass; // as -stop-after takes it, or FIRST..LAST if it is one of several
  const char *title;
  const char *before, *after; // the function's code
} Blame;

typedef struct {
  const char *file;
  const char *function;           // "" if the verdict is about a whole file or RUN line
  uint32_t line;                  // of the function in the file
  const char *config;             // the compiler's flags or the check prefix; may be ""
  const char *lowering;           // the catalog entry, or NULL
  const Compiler *compiler;       // that made `after`, or NULL
  Strings flags;                  // that it was given
  uint32_t run_line;              // where the RUN line starts, or 0
  const Function *before, *after; // both are set, unless the case is settled
  LIST(CaseStage) stages; // from the input to `before` and `after`, if `before` is not the input
  const char *sole_pass;  // the one pass between `before` and `after`, if that is known
  CheckOptions options;
  Strings source; // with --function, the arguments of `lowproof eval` that find this case again
  SourceFile piped[2];  // the files in `source` that were pipes
  bool settled;         // `result` is its verdict already: unchanged, skipped, crash and the like
  bool declined;        // the compiler gave no output for it, and that was no crash or hang
  bool rejected;        // and it was the flags or the text that it refused, before any pass ran
  const char *input;    // the text that the compiler was given, or NULL
  const char *identity; // equal for cases that are the same question; may be NULL
  Result result;
  const Compiler *base; // the base compiler, if the case was tried on it
  Verdict base_verdict;
  bool excused;          // it does not get the case right either
  uint32_t instructions; // of `after`, or else of `before`, in a copy from case_copy()
  Diagnostic error;      // the cause of VERDICT_ERROR or VERDICT_INVALID, where a file is at fault
  const char *running;   // the title of the pass in which the compiler died, or NULL
  Blame blame;
  Strings frames;  // of a crash or hang
  Strings opcodes; // of `before`, in a copy from case_copy() of a case that did not pass
} Case;
typedef LIST(Case) Cases;

// All the cases of a request, in the arena; there is at least one. Input that cannot be read gives
// a settled case with VERDICT_ERROR. For whole folders use pool.h, which bounds the memory.
Cases cases_collect(Arena *arena, const Request *request);

void case_settle(Case *item, Verdict verdict, const char *reason);
void case_settle_error(Case *item, Diagnostic error);
void case_settle_if_unchanged(Case *item);
// Settles the case unless the compiler gave a function that differs from `item->before`.
void case_take_output(Case *item, const Compiled *compiled);

// Whether the verdict shows that the case no longer has the failure `earlier`.
bool case_clears(const Case *item, Verdict earlier);

Result result_copy(Arena *arena, Result result);
// A copy without the two functions, which outlives the arenas that held them and the result.
Case case_copy(Arena *arena, const Case *item);

// The shell command that replays the counterexample of a refuted case.
const char *case_replay(Arena *arena, const Case *item);
