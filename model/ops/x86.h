// What the operations of x86-64 share with its machine instructions.
#pragma once

#include "model/ops/ops.h"

// Part of an integer register, numbered as in an instruction.
typedef struct {
  uint32_t number, low, width;
} X86Register;
// `name` has no $.
bool x86_integer_register(const char *name, X86Register *found);
// The name of the whole register.
const char *x86_integer_name(Arena *arena, uint32_t number);

// What bzhi, bextr, and pdep or pext compute.
Term x86_low_bits(Graph *g, Term x, Term count);
Term x86_bit_field(Graph *g, Term x, Term control);
Term x86_by_mask(Graph *g, bool deposits, Term x, Term mask);
