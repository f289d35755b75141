// The files that cases come from. A pipe cannot be read again when a refutation is replayed, so the
// replay command carries its text in place of its path, as `data:` and the compressed text in
// base 64. Results live in the arena.
#pragma once

#include "harness/cases/case.h"

// Bitcode is given as text. Returns NULL and fills in `error` if the file cannot be read.
const char *input_text(Arena *arena, SourceFile input, Diagnostic *error);

// Reads a pipe now, and leaves any other file for later.
bool input_open(Arena *arena, const Request *request, const char *path, SourceFile *input,
                Diagnostic *error);

// The word that stands for this text in place of a path.
const char *input_pack(Arena *arena, const char *text);
