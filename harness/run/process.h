// Child processes under limits. Each child leads its own process group, which is killed when the
// child ends or passes a limit, and when lowproof is interrupted. Threads may run children at once.
#pragma once

#include "model/base/arena.h"

typedef struct {
  Strings words;         // the program, found on PATH unless it has a slash, and its arguments
  const char *input;     // text for its standard input; NULL for none
  size_t input_size;     // if the input is not text; else 0
  const char *directory; // where it runs; NULL for here
  Strings environment;   // NAME=VALUE, over lowproof's own environment
  // Zero is no limit, in each of these.
  double seconds;     // of wall time; with a limit on CPU time, only for a child that is waiting
  double cpu_seconds; // rounded up; passing it sends SIGXCPU
  uint64_t memory;    // bytes of address space, which a sanitised program cannot run under
} Process;

typedef enum {
  PROCESS_EXITED,     // status: its exit code
  PROCESS_SIGNALLED,  // status: the signal
  PROCESS_TIMED_OUT,  // it passed either time limit, or printed more than PROCESS_OUTPUT_LIMIT
  PROCESS_NOT_STARTED // `errors` says why
} ProcessEnding;

enum { PROCESS_OUTPUT_LIMIT = 512 << 20 };

typedef struct {
  ProcessEnding ending;
  int status;
  const char *output; // standard output; never NULL
  const char *errors; // standard error, of which only the last megabytes are kept; never NULL
  double cpu_seconds;
  size_t output_size; // for output that is not text
} ProcessResult;

// Runs the child to its end. The result lives in the arena.
ProcessResult process_run(Arena *arena, const Process *process);

static inline bool process_succeeded(ProcessResult result) {
  return result.ending == PROCESS_EXITED && result.status == 0;
}

// A list of the given words: WORDS(arena, "clang", "-O2", path).
#define WORDS(arena, ...) words_from((arena), (const char *const[]){__VA_ARGS__, NULL})
// `words` ends with NULL. The text is not copied, here or in words_append().
Strings words_from(Arena *arena, const char *const *words);
void words_append(Arena *arena, Strings *list, Strings more);
const char *words_join(Arena *arena, Strings words, const char *separator);
void words_sort(Strings words);
// The words as one line for a POSIX shell, quoted where they need it.
const char *words_quote(Arena *arena, Strings words);

// The path of a program on PATH. If there is none, returns NULL and sets `*error` to a message that
// names the Debian package.
const char *program_find(Arena *arena, const char *name, const char *package, const char **error);
