// Compiles a module of many functions and gives each function its own outcome. When the compiler
// fails on one function, that function is taken out and the others are compiled without it.
#pragma once

#include "harness/run/compiler.h"
#include "model/program/program.h"

enum { DEFAULT_COMPILE_SECONDS = 10, DEFAULT_COMPILE_MEGABYTES = 2048 };

typedef struct {
  const Compiler *compiler;
  // With no input or output file: -mtriple=amdgcn -run-pass=legalizer. They must make llc print
  // MIR, unless `ir` is set. Flags that harness/run/flags.h refuses make every function
  // FATE_REJECTED.
  Strings flags;
  const char *text;     // MIR or LLVM IR
  const char *path;     // only for messages; may be NULL
  const char *triple;   // for reading the output; NULL: from the flags
  const Module *ir;     // `text` as it was read, if the flags make llc print assembly
  bool ignores_output;  // then every function that gets through is FATE_UNREAD
  const char *only;     // compile just the function of this name; NULL for all
  double seconds;       // CPU time for one run, which grows for a large module; 0 for the default
  bool short_functions; // so the whole back end gets little more time than one pass
  unsigned megabytes;   // 0 for the default
  double deadline; // after it, no run starts and the functions left are FATE_REJECTED; 0 for none
} Compilation;

typedef enum {
  FATE_ERROR,    // it, or llvm-mc, does not work at all
  FATE_OUTPUT,   // `function` is what the compiler made
  FATE_DECLINED, // it said that it cannot: unable to legalize, failedISel, a reported error
  FATE_REJECTED, // it refused the flags or the input, before any pass ran
  FATE_ABSENT,   // its output has no such function
  FATE_UNREAD,   // its assembly cannot be read
  FATE_INVALID,  // its output is malformed, by our reader or by its own verifier
  FATE_CRASH,
  FATE_HANG, // it passed the limit on time or memory
} Fate;

typedef struct {
  const char *name;
  uint32_t line; // of the function in the input
  Fate fate;
  const Function *function; // for FATE_OUTPUT; also for FATE_INVALID, if there is any text
  const Module *module;     // the output that holds `function`
  const char *output;       // and its text
  const char *message;      // one line, the compiler's own if it gave one; NULL for FATE_OUTPUT
  const char *pass;         // that was running at a crash or hang, or NULL
  Strings frames;  // of a crash or hang, innermost first: names only, without the signal handlers
  const char *log; // standard error of the run that failed, or NULL
} Compiled;
typedef LIST(Compiled) CompiledFunctions;

// One entry for each function that the text defines, in order. Everything lives in the arena.
CompiledFunctions compile_module(Arena *arena, const Compilation *compilation);

// All that the compiler prints for the whole text. If it fails, returns NULL and sets `*failure`.
const char *compile_text(Arena *arena, const Compilation *compilation, Compiled *failure);

// What it prints on standard error, given these flags too, which are not checked.
const char *compile_log(Arena *arena, const Compilation *compilation, Strings reporting);

// A place in a program or a library that a run reached.
typedef struct {
  const char *program;
  uint64_t offset;
} Reached;
typedef LIST(Reached) Coverage;
// Those that compiling the whole text reaches, as a build with SanitizerCoverage reports them.
Coverage compile_coverage(Arena *arena, const Compilation *compilation);
