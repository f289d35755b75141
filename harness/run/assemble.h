// Reads assembly, with llvm-mc's help. Threads may read at once. Results live in the arena.
#pragma once

#include "harness/run/flags.h"
#include "model/program/program.h"

// `target.triple` is needed. `ir` may be NULL; else it is what the text was compiled from, and each
// function is read with the processor and features of its own attributes. Code ahead of the first
// label is a function named "". What is not understood makes its own function `unsupported`.
// Returns NULL and fills in `error` if the text cannot be read at all; `error->path` is then NULL
// if the fault is that llvm-mc cannot be run.
Module *read_assembly(Arena *arena, const char *path, const char *text, TargetName target,
                      const Module *ir, Diagnostic *error);

// The processor and features with which llc compiles this function of IR, given those of its flags.
TargetName function_target(Arena *arena, const Function *function, TargetName flags);

// For llvm-mc to take all that llc may emit for this target. `file_features` may be NULL.
Strings assembler_flags(Arena *arena, TargetName target, const char *file_features);
