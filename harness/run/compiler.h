// Finds the compilers under test. Results live in the arena.
#pragma once

#include "model/base/arena.h"

typedef enum { TOOL_LLC, TOOL_OPT, TOOL_COUNT } Tool;

// "llc" or "opt".
const char *tool_name(Tool tool);

typedef struct {
  Tool tool;
  const char *path;    // absolute
  const char *version; // 22.1.8, 23.0.0git, or "unknown"
  unsigned major;      // 0 if unknown
  const char *label;   // "llc 22.1.8"
  const char *triple;  // that it compiles for by default, or NULL
  bool sanitized;      // built with a sanitiser that reserves terabytes of address space
} Compiler;
typedef LIST(const Compiler *) Compilers;

// `given` is what the user passed as --llc or --opt: a path, or a name on PATH. If it is NULL, the
// tool is the one beside `sibling`, the user's choice for the other tool; if that is NULL too, the
// newest on PATH. On failure, returns NULL and sets `*error`, which names the Debian package.
const Compiler *compiler_find(Arena *arena, Tool tool, const char *given, const char *sibling,
                              const char **error);

// The tool of the same build as this llc, and no other. Fails as compiler_find() does.
const Compiler *compiler_of_build(Arena *arena, Tool tool, const char *llc, const char **error);

// The path of a tool such as llvm-dis that writes what this llc or opt can read: the one beside it,
// or else release 22's. `compiler` may be NULL. Fails as compiler_find() does.
const char *compiler_companion(Arena *arena, const char *name, const char *compiler,
                               const char **error);

// Every `llc` and `llc-N` on PATH (or `opt`), one for each version, oldest first.
Compilers compiler_find_all(Arena *arena, Tool tool);
