// Compiles and checks programs, many to a compiler run, and never the same one twice. Everything
// lasts until the judge is freed.
#pragma once

#include "harness/cases/case.h"

// How a program is compiled and checked. Equal setups are the same object.
typedef struct {
  const Compiler *compiler;
  Strings flags;
  bool strict_poison;
  double compile_seconds;
} Setup;

typedef struct {
  const Setup *setup;
  const char *text;     // a module, without RUN lines
  const char *function; // the one that counts; if NULL, the first that fails
  bool judged;
  bool alone;     // it gets a compiler run of its own, as one that may hang must
  bool shared;    // its verdict comes from a run in which it had another name
  bool is_hasty;  // it is short, and of no use if it hangs, so the compiler gets little time
  double timeout; // for checking it, if that is less than the judge's; or 0
  Case item;
} Program;
typedef LIST(Program *) Programs;

typedef struct Judge Judge;

// Seconds to check one program. A reduced program that takes longer is not worth having.
enum { TRIAGE_TIMEOUT = 2 };

// And so is one that a campaign has seen hang on a short program, after this many.
#define GLIMPSE_SECONDS 0.3

// `timeout` is for checking one case. `compile_seconds`, unless it is 0, overrides every setup's.
Judge *judge_new(unsigned jobs, double timeout, uint64_t seed, double compile_seconds);
double judge_compile_seconds(const Judge *judge, double otherwise);
void judge_free(Judge *judge);
Arena *judge_arena(Judge *judge);
unsigned judge_jobs(const Judge *judge);

const Setup *judge_setup(Judge *judge, Setup setup);
// The program has its verdict after the next judge_run(), if it has none yet.
Program *judge_program(Judge *judge, const Setup *setup, const char *text, const char *function);
// The same, for a program whose verdict is at hand.
Program *judge_adopt(Judge *judge, const Setup *setup, const char *text, const Case *item);
// It gets another verdict then, with no timeout of its own.
void judge_again(Judge *judge, Program *program);
void judge_run(Judge *judge);
// With the time that `prove` gives a case, for programs that are known to have failed.
void judge_run_patiently(Judge *judge);

// The program's case, in the arena and not remembered. Threads may call this at once. It takes at
// most `timeout`, or the judge's if that is less.
Case judge_at_once(Judge *judge, Arena *arena, Program *program, double timeout);
// Names the guilty pass of a program that fails.
void judge_blame(Judge *judge, Arena *arena, Program *program);
// The same for many at once, which may be listed twice.
void judge_blame_all(Judge *judge, Programs programs);

// Gives a verdict to each case that has none.
void judge_cases(Judge *judge, Cases cases);

const char *without_comments(Arena *arena, const char *text);
bool program_is_mir(const Program *program);
#define STRICT_POISON_NOTE " Check with --strict-poison.\n"
// The program as a test file, with a RUN line.
const char *program_file(Arena *arena, const Program *program);
