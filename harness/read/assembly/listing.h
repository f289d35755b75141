// Assembly of any target, read from the listing that `llvm-mc -show-inst -show-encoding` makes of
// it. harness/run/assemble.h runs llvm-mc between the two steps here. Results live in the arena.
#pragma once

#include "model/program/program.h"

typedef struct {
  const char *text;      // trimmed, and without its comment
  bool held;             // llvm-mc does not see it: it makes no code, or not in every release
  const char *rejection; // why the line cannot be assembled, or NULL
} SourceLine;

typedef struct {
  const char *path, *triple;
  LIST(SourceLine) lines;
  // For llvm-mc: each line follows an assignment of its number, which the listing repeats.
  const char *marked;
  const char *features; // that the text asks for, as -mattr takes them; or NULL
} AssemblySource;

AssemblySource assembly_source(Arena *arena, const char *path, const char *text,
                               const char *triple);

// `log` is llvm-mc's standard error. `ir`, which may be NULL, is what the assembly was made from.
// Returns NULL and sets `*fault` if llvm-mc did not get to the end, or failed at no known line.
Module *assembly_from_listing(Arena *arena, const AssemblySource *source, const char *listing,
                              const char *log, const Module *ir, const char **fault);
