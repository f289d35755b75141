// Assembly from the CHECK lines that update_llc_test_checks.py wrote into a test. Results live in
// the arena.
#pragma once

#include "model/program/program.h"

typedef struct {
  bool labelled;     // it has CHECK lines
  const char *fault; // why they do not spell out its code, or NULL
} CheckedFunction;

typedef struct {
  const char *text;           // each line where it stands in the test
  bool any;                   // some function has lines
  CheckedFunction *functions; // parallel to the module's
} CheckedAssembly;

// `test` is `text` as it was read.
CheckedAssembly assembly_from_checks(Arena *arena, const char *text, const Module *test,
                                     Strings prefixes, const char *triple);

// Why the function, read from that text, cannot stand for the compiler's output; or NULL. `read`
// may be NULL.
const char *assembly_checks_fault(const CheckedFunction *checked, const Function *read);
