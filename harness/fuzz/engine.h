// Builds a fuzz target from C sources and runs libFuzzer or AFL++ on it, as child processes under
// limits. A target defines LLVMFuzzerTestOneInput and aborts on a failure, whichever the engine.
// Results live in the arena.
#pragma once

#include "model/base/arena.h"
#include "model/base/embedded.h"

typedef enum { ENGINE_LIBFUZZER, ENGINE_AFL } Engine;

// "libfuzzer" or "afl".
const char *engine_name(Engine engine);
bool engine_parse(const char *name, Engine *engine);

// NULL if the engine is installed, and otherwise a message that names its Debian package.
const char *engine_missing(Arena *arena, Engine engine);

// Writes a file, making its folder. Returns NULL, or why it cannot.
const char *engine_write(Arena *arena, const char *path, const void *data, size_t size);
// Writes a table of embedded files under a folder, by their paths. Returns NULL, or why it cannot.
const char *engine_write_files(Arena *arena, const char *folder, const EmbeddedFile *files);

typedef struct {
  Engine engine;
  const char *folder; // a scratch folder: the include path, and where the programs are put
  Strings sources;    // relative to `folder`
  // Sources that define LLVMFuzzerCustomMutator without calling LLVMFuzzerMutate; may be empty.
  // They may repeat `sources`. libFuzzer then uses no other mutation, while AFL++ adds its own.
  Strings mutator;
  Strings flags; // more for the compiler
  bool sanitize; // with UndefinedBehaviorSanitizer and, where it can start, AddressSanitizer
} FuzzBuild;

typedef struct {
  Engine engine;
  const char *folder, *program;
  const char *mutator; // the library that AFL++ loads, or NULL
  bool sanitized;      // with AddressSanitizer
} FuzzTarget;

// Returns NULL, or why it cannot. A missing tool's message names its Debian package.
const char *engine_build(Arena *arena, const FuzzBuild *build, FuzzTarget *target);
// The same for a plain program, from sources in a scratch folder and the fuzzers' runtime.
const char *engine_build_program(Arena *arena, const char *folder, const char *program,
                                 Strings sources);
// Runs the target on an empty line. Returns NULL, or why it cannot start, which is no finding.
const char *engine_try(Arena *arena, const FuzzTarget *target);
// AddressSanitizer reserves terabytes, and so cannot start under `ulimit -v`.
bool engine_can_check_addresses(void);

typedef struct {
  // Both are made if they are missing. The corpus has the seeds, and gains the inputs that the
  // engine found useful, named by their SHA-1. Either engine can go on from it.
  const char *corpus, *crashes;
  double seconds; // of fuzzing, rounded up
  uint64_t seed;
  uint32_t max_length;  // of an input; 0 for 4096
  double input_seconds; // until one input has hung; 0 for 10
  Strings environment;  // NAME=VALUE, for the target
  // The engine adds no mutations to those of FuzzBuild.mutator, and is not guided by the values
  // that the target compares.
  bool only_mutator;
} FuzzRun;

typedef struct {
  const char *error; // the engine could not run; NULL if it did
  uint64_t runs;     // of the target
  Strings crashes;   // this run's files in FuzzRun.crashes: crash-SHA1 or timeout-SHA1
} FuzzOutcome;

// Fuzzes until the time is up or the first crash, which may be on a seed.
FuzzOutcome engine_run(Arena *arena, const FuzzTarget *target, const FuzzRun *run);

#define ENGINE_TIMED_OUT "the fuzz target did not finish in time"

// Runs the target once on a file. Returns NULL if it passed, and otherwise what it printed or
// ENGINE_TIMED_OUT.
const char *engine_replay(Arena *arena, const FuzzTarget *target, const char *path,
                          Strings environment);

// Stores an input as FOLDER/PREFIXSHA1, making the folder. Returns the path, or NULL with `*error`.
const char *engine_store(Arena *arena, const char *folder, const char *prefix, const void *data,
                         size_t size, const char **error);
