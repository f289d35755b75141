// The types and constants of generated IR. Results live in the generator's arena.
#pragma once

#include "harness/campaign/generate/generator.h"
#include "harness/campaign/ir/statement.h"

// What the choices for one program have in common.
typedef struct {
  uint32_t odd;    // of 16 types, how many are ones that no register has
  uint32_t amount; // the last shift that was chosen
  LIST(Bits) constants;
} Taste;

Taste taste_random(Generator *g);

Type ir_integer_random(Generator *g, const Taste *taste);
Type ir_float_random(Generator *g, const Taste *taste);
// A vector of that element.
Type ir_vector_random(Generator *g, const Taste *taste, Type element);
// Each of these has no bits if there is no such type.
Type ir_wider(Generator *g, const Taste *taste, Type type);
Type ir_narrower(Generator *g, const Taste *taste, Type type);
Type ir_same_size(Generator *g, Type type);

// A constant for an operand of the statement. rows.h lists the kinds; `main` is its T.
const char *ir_constant(Generator *g, Taste *taste, char kind, const Statement *s, Type type,
                        Type main);
// Makes the statement's integer constants ones that new ones may be related to.
void taste_learn(Generator *g, Taste *taste, const Statement *s);
