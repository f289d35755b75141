// Each core operation in SMT-LIB. This shares nothing with the encoding for Z3's API.
#pragma once

#include "model/term/term.h"

// The sorts in which a term can be written. The letters start its names: b7, p7 and f7 are term 7.
typedef enum { AS_BITS, AS_TRUTH, AS_FLOAT, SORTS } Sort;
#define SORT_LETTERS "bpf"

// The term in that sort. In the text, `$`, a sort's letter and an operand's number stand for that
// operand, and with `s` for the number, for the term itself. NULL for the bits of a float result,
// which SMT-LIB cannot compute and only constrain.
const char *formula_for(Arena *arena, const Graph *g, Term t, Sort sort);
// That constraint, between `$bs` and `$fs`.
const char *formula_for_float_bits(Arena *arena, uint32_t width);

// Leaves may share a name, and so may functions, so a symbol also carries an index.
const char *symbol_of_leaf(Arena *arena, const Graph *g, uint32_t leaf);
const char *symbol_of_function(Arena *arena, const Graph *g, uint32_t function);
