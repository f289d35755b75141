// What llc prints of one function between the passes of its pipeline. Results live in the arena.
#pragma once

#include "harness/run/compile.h"

typedef struct {
  const char *pass;  // as -stop-after takes it: machine-cp, or machine-cp,1 for its second run
  const char *title; // as a stack dump has it
  const char *code;  // the function, as a debugging dump has it
  uint32_t optional; // its number for -opt-bisect-limit; 0 if it cannot be skipped
} Dump;
typedef LIST(Dump) Dumps;

typedef enum { DUMP_BEFORE, DUMP_AFTER } DumpSide;

// One for each pass that the function `compilation->only` got to, in order.
Dumps compile_dumps(Arena *arena, const Compilation *compilation, DumpSide side);
