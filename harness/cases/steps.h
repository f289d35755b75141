// What a test's RUN lines do to its text before a compiler gets it. lowproof does these things
// itself, and starts no program but the chosen llc and opt. Results live in the arena.
#pragma once

#include "harness/run/compile.h"

typedef enum { STEP_PART, STEP_REPLACE, STEP_COMPILE } StepKind;

typedef struct {
  StepKind kind;
  const char *text;        // the name of a part of split-file, or what sed replaces
  const char *replacement; // and with what
  bool everywhere;         // not only once on each line
  Tool tool;
  Strings flags;
  const Compiler *compiler; // the plan finds it
} InputStep;
typedef LIST(InputStep) InputSteps;

// The names of the parts that split-file would make.
Strings split_file_parts(Arena *arena, const char *text);

// Appends the steps of a script of sed. False unless it only replaces plain text.
bool steps_from_sed(Arena *arena, const char *script, InputSteps *steps);

// The text after the steps, with every line in its place unless a compiler ran. `how` gives the
// path and the limits; if it is NULL, the steps end at the first compiler. Returns NULL and sets
// `*failure` if a step fails.
const char *steps_apply(Arena *arena, InputSteps steps, const char *text, const Compilation *how,
                        Compiled *failure);

bool steps_compile(InputSteps steps);
