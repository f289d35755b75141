// Changes one thing in the text of a function's assembly.
#pragma once

#include "model/base/arena.h"

typedef enum {
  CODE_DROPPED_SAVE,    // a callee-saved register is neither saved nor restored
  CODE_WRONG_EXTENSION, // in a function that calls `sink`, if the file has that
  CODE_CLOBBERED_FLAGS, // between where they are set and where they are read
  CODE_DROPPED_LINE,
  CODE_SWAPPED_LINES,
  CODE_OTHER_REGISTER,
  CODE_OTHER_NUMBER,
  CODE_OTHER_MNEMONIC,
  CODE_MUTATION_COUNT
} CodeMutation;
extern const char *const code_mutation_names[CODE_MUTATION_COUNT];

// `file` is all that llc printed, from which mnemonics are taken. NULL if nothing fits.
const char *mutate_code(Arena *arena, const char *triple, const char *file, const char *function,
                        CodeMutation kind, uint64_t *random);
// The same function under another name, with labels of its own.
const char *renamed_code(Arena *arena, const char *function, const char *name, uint32_t number);
