// Where each function lies in the text of a module, so that some can be taken out. This works on
// the text and not on a parsed module, because the compiler under test must see the user's own
// spelling, which may be older or newer than what our readers know. Results live in the arena.
#pragma once

#include "model/base/arena.h"

typedef struct {
  const char *name;
  uint32_t line, last_line;
} SplitFunction;

typedef struct {
  bool is_mir;
  LIST(SplitFunction) functions;
  const char *text;
  LIST(struct Piece) pieces;
} Split;

Split split_module(Arena *arena, const char *text);

typedef LIST(uint32_t) FunctionNumbers;

// The module with only the functions at these indexes. Another function that something names stays
// as a stub. Every line that is kept has its old number.
const char *split_subset(Arena *arena, const Split *split, FunctionNumbers kept);
// The same for one function of a text, by its name.
const char *split_alone(Arena *arena, const char *text, const char *function);
