// A function of LLVM IR in a form that is easy to change. Declarations are not kept: printing makes
// them from the calls. Results live in the arena.
#pragma once

#include "harness/campaign/ir/statement.h"

enum { SKETCH_MOST_LINES = 64 }; // so that a set of blocks fits in a word

typedef struct {
  const char *head;     // the calling convention and the result's attributes, each with a space
  const char *result;   // its type
  const char *tail;     // the function's attributes, each after a space
  Statements arguments; // the text of each is its type and attributes
  bool is_variadic;
  Statements lines; // the first is a label
  Strings globals;  // whole lines, which define the variables that it names
  uint32_t names;   // that were made up so far
} Sketch;
typedef LIST(Sketch) Sketches;

// The functions of a module that are short enough. They are not checked.
Sketches sketches_read(Arena *arena, const char *text);

// The parts of a module. Names are made anew, so equal programs give equal text.
typedef struct {
  const char *definition; // of the function `f` + suffix, and what it alone names
  Strings shared;         // declarations of intrinsics and library functions
} Printed;
Printed sketch_print(Arena *arena, const Sketch *sketch, const char *suffix);
// All of it.
const char *sketch_text(Arena *arena, const Sketch *sketch, const char *suffix);

Sketch sketch_copy(Arena *arena, const Sketch *sketch);
const char *sketch_new_name(Arena *arena, Sketch *sketch, const char *prefix);
// Returns its name. `attributes` ends with a space, if there are any.
const char *sketch_add_argument(Arena *arena, Sketch *sketch, Type type, const char *attributes);
// Puts lines ahead of one that is neither a label nor a phi. They may begin new blocks.
void sketch_insert(Arena *arena, Sketch *sketch, uint32_t at, Statements lines);
void sketch_remove(Sketch *sketch, uint32_t at);
// Writes `text` wherever a name is used.
void sketch_replace(Arena *arena, Sketch *sketch, const char *name, const char *text);
bool sketch_uses(const Sketch *sketch, const char *name);

// The label of the block that holds a line.
const char *sketch_block(const Sketch *sketch, uint32_t at);
// The line ahead of which an operand must be known.
uint32_t sketch_place(const Sketch *sketch, uint32_t at, const IrOperand *operand);
// The arguments and results that are known ahead of a line.
Statements sketch_known(Arena *arena, const Sketch *sketch, uint32_t at);

// Drops what cannot be reached or is not used, and joins blocks that merely follow each other.
void sketch_tidy(Arena *arena, Sketch *sketch);

// Whether it has something that only one target or processor takes.
bool sketch_is_targeted(const Sketch *sketch);
// Labels, returns and plain jumps do not count as being under test.
bool sketch_tests(const Statement *line);
