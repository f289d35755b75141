// The readers: from the text of a file to the program form. A reader that fails returns NULL and
// fills in `error`. A fault inside one MIR function marks only that function as malformed. Results
// live in the arena. Threads may read at once.
#pragma once

#include "model/program/program.h"

enum { READER_RELEASE = 22 }; // of LLVM

// The text of a file, or of standard input for "-", without a byte-order mark or carriage returns.
const char *read_text(Arena *arena, const char *path, Diagnostic *error);
// Its two halves. The bytes end in an extra NUL, and the text takes their place.
char *read_bytes(Arena *arena, const char *path, size_t *size, Diagnostic *error);
const char *text_from_bytes(const char *path, char *bytes, size_t size, Diagnostic *error);

// `triple`, which may be NULL or an -march name, gives the width of pointers if the embedded IR
// does not.
Module *read_mir(Arena *arena, const char *path, const char *text, const char *triple,
                 Diagnostic *error);
// Parses and verifies LLVM IR. `triple`, which may be NULL, gives the data layout if the text has
// none. Declarations are left out. Given a MIR file, it reads the IR that is embedded there.
Module *read_ir(Arena *arena, const char *path, const char *text, const char *triple,
                Diagnostic *error);
// The same as llc sees it: `triple`, if it is not NULL, overrides that of the text, and the data
// layout is `layout`, or if that is NULL, the target's in the release that lowproof is built on.
Module *read_ir_as_llc(Arena *arena, const char *path, const char *text, const char *triple,
                       const char *layout, Diagnostic *error);
// Either of the two, as the text requires.
Module *read_module(Arena *arena, const char *path, const char *text, const char *triple,
                    Diagnostic *error);

// The FileCheck prefixes of one RUN line select CHECK lines in a MIR test. This rebuilds from them
// the body that `before`, a function of that test, is expected to have after the pass. Returns NULL
// and sets `*reason` if the function has no such lines, or they do not spell out a whole body.
Function *read_checks(Arena *arena, const Module *test, const Function *before, Strings prefixes,
                      const char **reason);

// For the MIR reader: gives each function the variables of the embedded IR that it can reach.
void read_embedded_globals(Arena *arena, Module *module);
