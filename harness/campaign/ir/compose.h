// Writes IR from the rows. A program grows from its result: an operand is a hole, which becomes the
// result of another row, a value that is there already, a constant or an argument. So all of a
// program is used, and one step serves the generator and the mutator alike.
#pragma once

#include "harness/campaign/ir/pipeline.h"
#include "harness/campaign/ir/rows.h"
#include "harness/campaign/ir/sketch.h"
#include "harness/campaign/ir/values.h"

typedef struct {
  Generator *g;
  const Repertoire *repertoire;
  Rows rows; // those of the repertoire that the machine has
  Sketch *sketch;
  Taste taste;
} Composer;

// For any number of programs on this pipeline.
Composer composer_new(Generator *g, const Repertoire *repertoire, const Pipeline *pipeline);
bool composer_has(const Composer *c, const Row *row);

// A program that has the row, or any if that is NULL, and up to `more` further ones. It has no
// lines if none came about. Sets `*main`, unless that is NULL, to the row's type.
Sketch compose_program(Composer *c, const Row *row, uint32_t more, Type *main);

// The rest work on `c->sketch`.

// Puts a row ahead of a line. Returns the name of its result, "" for an effect, or NULL if the row
// does not go with the type.
const char *compose_row(Composer *c, const Row *row, Type type, uint32_t at);
// The same for any row with such a result, or for any effect if the type has no bits.
const char *compose_any(Composer *c, Type type, uint32_t at);
// A new hole, to write in place of an operand.
const char *compose_hole(Composer *c);
// Fills all holes, with up to `more` rows.
void compose_finish(Composer *c, uint32_t more);

// The statement with flags drawn anew, of those that its opcode and the release have.
Statement compose_flags(Composer *c, const Statement *s);
Statement statement_without_flags(Arena *arena, const Statement *s);
// What an argument or result of this type may have, each with a space after it.
const char *compose_extension(Composer *c, Type type);
const char *compose_predicate(Generator *g, bool floating);
